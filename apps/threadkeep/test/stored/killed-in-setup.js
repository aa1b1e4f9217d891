// Kills `setup` at its last step, when the clients' files are written and its manifest is not.
import fs from "node:fs/promises";
import { syncBuiltinESMExports } from "node:module";

const { rename } = fs;
fs.rename = (from, to) =>
  to.endsWith("/setup.json") ? process.kill(process.pid, "SIGKILL") : rename(from, to);
syncBuiltinESMExports();
