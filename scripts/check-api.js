// Compares the source with the reports in api/. With --update, it records additions.
import { join } from "node:path";
import { checkReports } from "./api/check.js";
import { describeSurfaces } from "./api/surfaces.js";

const root = join(import.meta.dirname, "..");
const problem = checkReports({
  dir: join(root, "api"),
  surfaces: await describeSurfaces(root),
  update: process.argv.includes("--update"),
});
if (problem) {
  console.error(problem);
  process.exitCode = 1;
}
