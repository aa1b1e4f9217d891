import { expect, test } from "vitest";
import { approval, button, eventually, shows, signedIn, startServer, transcript } from "./browser.ts";

test("a command that goes on after blank lines says so above them", async () => {
  const server = await startServer();
  await server.ask("c", `echo hi${"\n".repeat(200)}echo more`);
  const page = await signedIn(server, "/inbox");
  await shows(approval(page), "This goes on after blank lines: 201 lines in all");
});

test("Markdown that would freeze the page is shown as it is", async () => {
  const script = `({ say }) => ({ prompt: () => say("*a ".repeat(9000) + "a* ".repeat(9000)) })`;
  const server = await startServer({ script });
  await server.send("c", "scripted", "go");
  const page = await signedIn(server, "/c/c");
  await transcript(page).getByText("*a a* a*").waitFor();
  expect(await transcript(page).locator("em").count()).toBe(0);
});

test("the account menu, which loads on demand, works by keyboard and gives the focus back", async () => {
  const page = await signedIn(await startServer(), "/inbox");
  const focused = () => page.evaluate(() => document.activeElement.closest("[role=menu], button")?.outerHTML);
  await button(page, /^Account/).press("Enter");
  await eventually(focused).toContain('role="menu"');
  await page.keyboard.press("Escape");
  await eventually(focused).toMatch(/^<button[^>]*aria-label="Account/);
});

test("a direction override turns around no title, message or search result", async () => {
  const server = await startServer();
  await server.send("c", "scripted", "open \u202egnp.exe");
  const page = await signedIn(server, "/c/c");
  await shows(transcript(page), "open \\u{202e}gnp.exe");
  await eventually(() => page.title()).toContain("\\u{202e}");
  expect(await page.locator("body").innerText()).not.toContain("\u202e");
  await page.goto(`${server.url}/#/conversations?q=gnp`);
  await page.getByRole("list", { name: "Matches" }).waitFor();
  expect(await page.locator("body").innerText()).not.toContain("\u202e");
});

const echo = `({ say, update }) => ({ prompt({ prompt }) {
  const { text } = prompt.at(-1);
  update({ sessionUpdate: "plan", entries: [{ content: text, status: "pending", priority: "low" }] });
  say(text);
} })`;

test.each([
  ["as itself", "\u202e"],
  ["as a character reference", "&#x202e;"],
])("a direction override, %s, turns around no part of an agent's reply", async (_, override) => {
  const server = await startServer({ script: echo });
  const places = [
    "prose X",
    "[link X](https://example.com)",
    "![image X](https://example.com)",
    "<div>X</div>",
  ];
  const code = ["`span \u202e\u200b`", "```\nblock \u202e\n```"];
  await server.send("c", "scripted", [...places, ...code].join("\n\n").replaceAll("X", override));
  const page = await signedIn(server, "/c/c");
  await shows(transcript(page), "completed");
  for (const text of ["prose", "link", "image", "block"]) await shows(transcript(page), `${text} \\u{202e}`);
  await shows(transcript(page), "span \\u{202e}\\u{200b}");
  expect(await page.locator("body").innerText()).not.toContain("\u202e");
});

test("right-to-left prose and emoji stay as they are, while code reads in the order in which it runs", async () => {
  const server = await startServer({ script: echo });
  const prose = "אבג\u200f می\u200cخواهم 👩\u200d💻";
  await server.send("c", "scripted", `${prose}\n\n\`דה > וז\``);
  const page = await signedIn(server, "/c/c");
  const directionOf = (text) =>
    transcript(page)
      .getByText(text, { exact: true })
      .evaluate(({ firstChild }) => {
        const [first, second] = [0, 1].map((at) => {
          const range = new Range();
          range.setStart(firstChild, at);
          range.setEnd(firstChild, at + 1);
          return range.getBoundingClientRect().x;
        });
        return first < second ? "ltr" : "rtl";
      });
  expect([await directionOf(prose), await directionOf("דה > וז")]).toEqual(["rtl", "ltr"]);
});
