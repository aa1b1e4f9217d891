import { copyFile, cp } from "node:fs/promises";
import { defineConfig } from "tsup";

export default defineConfig({
  entry: ["src/bin.ts"],
  format: "esm",
  target: "node20",
  clean: true,
  loader: { ".md": "text" },
  // A command then loads only the chunks that it uses.
  splitting: true,
  // Bundled CommonJS libraries call require for Node's own modules.
  banner: {
    js: 'import { createRequire as makeRequire } from "node:module"; const require = makeRequire(import.meta.url);',
  },
  esbuildPlugins: [
    {
      // A library that uses zod's namespace as a value keeps all its translations, which every command would load.
      name: "zod-in-english",
      setup: (build) =>
        build.onLoad({ filter: /zod[\\/]v4[\\/]locales[\\/]index\.js$/ }, () => ({
          contents: 'export { default as en } from "./en.js";',
        })),
    },
  ],
  async onSuccess() {
    await copyFile("../../packages/cli/threadkeep.schema.json", "dist/threadkeep.schema.json");
    await cp("../console/dist", "dist/console", { recursive: true });
  },
  esbuildOptions(options) {
    options.conditions = ["@threadkeep/source"];
    // jsonc-parser's `main` finds its files at run time, which no bundler can follow.
    options.mainFields = ["module", "main"];
  },
});
