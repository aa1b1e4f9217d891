import { execFile } from "node:child_process";
import { fileURLToPath } from "node:url";

export const BIN = fileURLToPath(new URL("../../dist/bin.js", import.meta.url));

/** Runs the built command with `--json`, and fails unless it exits as expected. */
export function commandsIn({ cwd, env, nodeFlags = [] }) {
  const exits = (expected, ...args) =>
    new Promise((resolve, reject) => {
      const options = { cwd, env: { ...process.env, ...env } };
      execFile(process.execPath, [...nodeFlags, BIN, "--json", ...args], options, (error, stdout, stderr) => {
        if ((error?.code ?? 0) !== expected)
          return reject(new Error(`${args.join(" ")} exited ${error?.code ?? 0}:\n${stdout}${stderr}`));
        const lines = stdout.split("\n").slice(0, -1);
        resolve(lines.map((line) => JSON.parse(line)));
      });
    });
  return { exits, json: (...args) => exits(0, ...args) };
}
