import axe from "axe-core";

/** What axe rates as serious or critical on a page as it is now, a line for each element. */
export async function seriousViolations(page) {
  await page.evaluate(axe.source);
  const { violations } = await page.evaluate(async () => {
    // Contrast cannot be judged half-way through a fade.
    const ending = document
      .getAnimations()
      .filter(({ effect }) => effect.getTiming().iterations !== Infinity);
    await Promise.allSettled(ending.map(({ finished }) => finished));
    // To preload, axe would fetch the styles and put them inline, which the page's policy forbids.
    return window.axe.run({ resultTypes: ["violations"], preload: false });
  });
  return violations
    .filter(({ impact }) => impact === "serious" || impact === "critical")
    .flatMap(({ id, nodes }) => nodes.map(({ html, failureSummary }) => `${id}: ${html} ${failureSummary}`));
}
