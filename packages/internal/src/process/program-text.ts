/** Makes code that quotes our own functions fit for `node -e`, whatever a bundler did to them. */
export function programText(code: string): string {
  // With `keepNames`, esbuild wraps functions in a call to its `__name`.
  const program = `const __name = (f) => f; ${code}`;
  // A minifier may write the NUL of a string as itself, which no argument can hold.
  return program.replaceAll("\0", "\\x00");
}
