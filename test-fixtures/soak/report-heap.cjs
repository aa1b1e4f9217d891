// Loaded into the server. On SIGUSR2 it writes the bytes that a full collection leaves alive.
process.on("SIGUSR2", () => {
  globalThis.gc();
  const { heapUsed, external } = process.memoryUsage();
  require("node:fs").writeSync(3, `${heapUsed + external}\n`);
});
