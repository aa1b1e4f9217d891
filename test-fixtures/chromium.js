// Plain JavaScript, so that the benchmarks can use it on Node 20.
import { existsSync } from "node:fs";
import { delimiter, resolve } from "node:path";
import { skipWithout } from "./system-programs.js";

const NAMES = [
  "chromium",
  "chromium-browser",
  "google-chrome",
  "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
];
/** Without these it calls home as it starts. */
const QUIET = [
  "--disable-gpu",
  "--disable-quic",
  "--no-first-run",
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-sync",
];

/** The browser that THREADKEEP_TEST_CHROMIUM names, or else the first on the PATH. */
export function findChromium() {
  const { THREADKEEP_TEST_CHROMIUM: chosen, PATH = "" } = process.env;
  return (chosen ? [chosen] : NAMES)
    .flatMap((name) => PATH.split(delimiter).map((dir) => resolve(dir, name)))
    .find((path) => existsSync(path));
}

/** A headless browser with an empty profile. With none installed it is undefined, or in strict mode a failure. */
export async function launchChromium() {
  const executablePath = findChromium();
  if (!executablePath) return skipWithout("chromium");
  const { chromium } = await import("playwright-core");
  return chromium.launch({ executablePath, args: QUIET });
}
