// Renews the page and its plot from the saved results, and measures nothing.
import { saveResults } from "./results.js";

saveResults({});
