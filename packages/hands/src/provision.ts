import { ThreadkeepError } from "@threadkeep/contract";
import type { ExecuteOptions, Launch, ProvisionOptions, Sandbox, Tool } from "@threadkeep/contract/hands";
import { onAbort } from "@threadkeep/internal/async/on-abort";
import { removeScratch } from "@threadkeep/internal/fs/scratch";
import { createDirectories, type SandboxPaths } from "./resources.ts";
import { createCallQueue } from "./tools/call-queue.ts";
import { createClip } from "./tools/clip.ts";
import { actionOf, builtInTools, isBuiltIn, parseCall } from "./tools/definitions.ts";
import { type Reply, startExecutor } from "./tools/executor.ts";

/** How a provider starts programs once the directories exist. */
export interface SandboxRuntime {
  executor(): Promise<Launch>;
  enclose(launch: Launch): Promise<Launch>;
  close(): Promise<void>;
}

interface Provider {
  isolated: boolean;
  tools: Tool[];
  paths: SandboxPaths;
  open(): Promise<SandboxRuntime>;
}

/** All of a `Sandbox` that does not depend on isolation. */
export function provision(options: ProvisionOptions, { isolated, tools, paths, open }: Provider): Sandbox {
  const { timeMs = 600_000, outputBytes = 65_536 } = paths.resources.limits ?? {};
  const definitions = [...builtInTools(), ...tools.map(({ run, kind, ...definition }) => definition)];
  const names = definitions.map(({ name }) => name);
  const twice = names.find((name, index) => names.indexOf(name) !== index);
  if (twice) throw new ThreadkeepError("invalid", `There are two tools named ${twice}. Rename yours.`);

  const closed = new AbortController();
  let opening: Promise<SandboxRuntime> | undefined;
  const enclosing = new Set<Promise<Launch>>();
  let closing: Promise<void> | undefined;

  async function runtime(): Promise<SandboxRuntime> {
    if (closed.signal.aborted) throw new ThreadkeepError("closed", "The sandbox is closed.");
    opening ??= createDirectories(paths)
      .then(open)
      .catch((error) => {
        opening = undefined;
        throw error;
      });
    return opening;
  }

  const queue = createCallQueue({
    timeMs,
    outputBytes,
    async start() {
      const launch = await (await runtime()).executor();
      return startExecutor({ ...launch, exclusionKey: options.exclusionKey ?? paths.scratch });
    },
  });

  async function execute(name: string, input: unknown, options: ExecuteOptions = {}): Promise<string> {
    const { output, error } = await callTool(name, input, options);
    if (error === undefined) return output;
    options.onFailure?.();
    return `Error: ${error}${output && `\n${output}`}`;
  }

  async function callTool(name: string, input: unknown, { signal, whole }: ExecuteOptions): Promise<Reply> {
    signal?.throwIfAborted();
    if (isBuiltIn(name)) {
      const call = parseCall(name, input);
      return typeof call === "string"
        ? { error: `bad input for ${name}.`, output: call }
        : queue.call(call, signal, whole);
    }
    const tool = tools.find((it) => it.name === name);
    if (!tool)
      return { error: `there is no tool named ${name}. There are: ${names.join(", ")}.`, output: "" };
    const reply = await runRegistered(tool, input, signal).then(
      (output) => ({ output: clip(output) }),
      (error) => ({ output: "", error: clip(`${error instanceof Error ? error.message : error}`) }),
    );
    signal?.throwIfAborted();
    return reply;
  }

  function clip(text: string): string {
    const clipped = createClip(outputBytes);
    clipped.add(text);
    return clipped.text();
  }

  /** The embedder's code cannot be killed. Its calls end with it, and it is not waited for. */
  async function runRegistered(tool: Tool, input: unknown, cancel?: AbortSignal): Promise<string> {
    const limit = new AbortController();
    const timer = setTimeout(
      () => limit.abort(new Error(`stopped at the time limit of ${timeMs} ms.`)),
      timeMs,
    );
    const { signal } = limit;
    const stopListening = onAbort([closed.signal, cancel], () =>
      limit.abort(cancel?.reason ?? closed.signal.reason),
    );
    const calls: Promise<string>[] = [];
    const inner: Sandbox["execute"] = (name, input, own) => {
      const call = execute(name, input, { ...own, signal: AbortSignal.any([signal, own?.signal ?? signal]) });
      calls.push(call);
      return call;
    };
    try {
      return await new Promise<string>((resolve, reject) => {
        signal.throwIfAborted();
        signal.addEventListener("abort", () => reject(signal.reason));
        tool.run(input, { sandbox: { execute: inner }, signal }).then(resolve, reject);
      });
    } finally {
      await Promise.allSettled(calls);
      clearTimeout(timer);
      stopListening();
    }
  }

  async function release() {
    closed.abort(new Error("the sandbox is closed."));
    await Promise.all([queue.close(), Promise.allSettled(enclosing)]);
    await (await opening?.catch(() => undefined))?.close();
    removeScratch(paths.scratch);
  }

  function close() {
    closing ??= release();
    return closing;
  }

  return {
    isolated,
    tools: definitions,
    describe(name, input) {
      if (isBuiltIn(name)) {
        const call = parseCall(name, input);
        return typeof call === "string"
          ? undefined
          : actionOf(call, paths.workspace, paths.resources.workspace);
      }
      const tool = tools.find((it) => it.name === name);
      if (!tool || typeof input !== "object" || !input || Array.isArray(input)) return undefined;
      return { kind: tool.kind ?? "other", tool: name, input: { ...input } };
    },
    execute,
    enclose(launch) {
      const enclosed = runtime().then((it) => it.enclose(launch));
      enclosing.add(enclosed);
      return enclosed.finally(() => enclosing.delete(enclosed));
    },
    close,
    [Symbol.asyncDispose]: close,
  };
}
