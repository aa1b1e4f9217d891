import { gunzipSync } from "node:zlib";

/** esbuild heads each module in a bundle with a comment that gives its path. */
const BUNDLED_MODULE = /^\/\/ \S*node_modules\/((?:@[^/\s]+\/)?[^/\s]+)\/\S+$/gm;

/**
 * A library bundles our private packages, and with them whatever they import that its own manifest does not
 * list. A native addon cannot load from such a copy. What is bundled on purpose has a licence notice, which
 * begins `NAME VERSION (LICENCE)`.
 */
export function bundledPackageProblems(tarballBytes) {
  const text = gunzipSync(tarballBytes).toString();
  const names = new Set([...text.matchAll(BUNDLED_MODULE)].map(([, name]) => name));
  return [...names]
    .filter((name) => !new RegExp(`[\\0\\n]${name} \\d\\S* \\(`).test(text))
    .map((name) => `${name} is bundled by accident. List it, or what brings it, as a dependency.`);
}
