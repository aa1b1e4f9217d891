import { join } from "node:path";
import { launchChromium } from "@threadkeep/test-fixtures/chromium.js";
import { TOKEN } from "../load.js";
import { buildLog } from "../logs.js";
import { interleave } from "../measure.js";
import { serveStore } from "../servers.js";

export default async function* consoleArea({ dir }) {
  const browser = await launchChromium();
  if (!browser) throw new Error("This needs Chromium on PATH.");
  const short = await serveStore(dir, await buildLog(join(dir, "short"), 100));
  const long = await serveStore(dir, await buildLog(join(dir, "long"), 100_000));
  try {
    const opens = { short: await signIn(browser, short), long: await signIn(browser, long) };
    const result = await interleave(9, opens);
    yield {
      name: "Opening 100,000 events",
      value: result.long.ms,
      unit: "ms",
      against: ["100 events", result.short.ms],
      atMost: 2,
    };
    const { elements } = await opens.long({ stepsBack: 20 });
    yield { name: "Elements after 20 steps back", value: elements, unit: "elements", atMost: 5000 };
    yield { name: "Script on first load, as sent", value: opens.long.firstLoadKb, unit: "KB", atMost: 250 };
  } finally {
    await Promise.all([browser.close(), short.stop(), long.stop()]);
  }
}

/** Returns a way to open the conversation in a new tab, timed until the end of its last turn shows. */
async function signIn(browser, { port }) {
  const context = await browser.newContext();
  const url = `http://127.0.0.1:${port}/#/c/c`;
  const ended = (page) => page.getByText("Fork from here").last().waitFor();
  const first = await context.newPage();
  await first.goto(url);
  await first.getByLabel("Token").fill(TOKEN);
  await first.keyboard.press("Enter");
  await ended(first);
  const bytes = await first.evaluate(() =>
    performance
      .getEntriesByType("resource")
      .reduce((sum, { name, encodedBodySize }) => sum + (name.endsWith(".js") ? encodedBodySize : 0), 0),
  );
  await first.close();

  async function open({ stepsBack = 0 }) {
    const page = await context.newPage();
    await page.addInitScript(() => {
      globalThis.shown = new Promise((resolve) => {
        const look = () =>
          document.querySelector(".turn footer") ? resolve(performance.now()) : requestAnimationFrame(look);
        look();
      });
    });
    await page.goto(url);
    const ms = await page.evaluate(() => globalThis.shown);
    for (let step = 0; step < stepsBack; step++) {
      const top = await page.locator("[data-seq]").first().getAttribute("data-seq");
      await page.getByText("Show earlier").click();
      await page.waitForFunction((top) => document.querySelector("[data-seq]").dataset.seq !== top, top);
    }
    const elements = await page.locator("*").count();
    await page.close();
    return { ms, elements };
  }
  return Object.assign(open, { firstLoadKb: bytes / 1000 });
}
