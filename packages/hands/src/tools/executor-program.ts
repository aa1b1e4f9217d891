import { trackDescendants } from "@threadkeep/internal/process/descendants";
import { listProcesses } from "@threadkeep/internal/process/process-table";
import { createClip } from "./clip.ts";
import type { Call } from "./definitions.ts";
import { createFileTools } from "./file-tools.ts";
import { createRunTool } from "./run-tool.ts";

/** A line to the executor. `flush` asks for the output so far, of a call that is out of time. */
export type Request = (Call & { outputBytes: number }) | { name: "flush" };

/** Answers each line of its input with one line, after a first that says it is ready. */
function serveCalls(
  run: ReturnType<typeof createRunTool>,
  files: ReturnType<typeof createFileTools>,
  clip: typeof createClip,
) {
  const reply = (output: string, error?: string) =>
    process.stdout.write(`${JSON.stringify({ output, error: error?.slice(0, 1000) })}\n`);
  let output = clip(0);

  async function answer(request: Request) {
    if (request.name === "flush") return reply(output.text());
    output = clip(request.outputBytes);
    try {
      if (request.name === "run") await run(request.input.command, output);
      else files[request.name](request.input as never, output);
      reply(output.text());
    } catch (error) {
      reply(output.text(), (error as Error).message);
    }
  }

  process.title = "threadkeep-executor";
  process
    .getBuiltinModule("node:readline")
    .createInterface({ input: process.stdin })
    .on("line", (line) => answer(JSON.parse(line)))
    .on("close", () => process.exit(0));
  reply("");
}

/** The executor as the text of a function of `{ env, isolated }`, so that it needs no file in any bundle. */
export function executorSource(): string {
  const run = `(${createRunTool})(setting, ${listProcesses}, ${trackDescendants})`;
  return `((setting) => (${serveCalls})(${run}, (${createFileTools})(), ${createClip}))`;
}
