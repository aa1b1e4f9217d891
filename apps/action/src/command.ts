import { spawn } from "node:child_process";
import { once } from "node:events";
import type { Readable } from "node:stream";
import { fileURLToPath } from "node:url";
import { type ErrorInfo, ThreadkeepError } from "@threadkeep/contract";
import { configEnv } from "@threadkeep/internal/git/environment";
import { quoteWord } from "@threadkeep/internal/text/quote-word";
import type { Checkout } from "./checkout.ts";
import type { Inputs } from "./inputs.ts";
import { logLine } from "./job-log.ts";
import type { Setting } from "./kept-credentials.ts";

const BIN = fileURLToPath(new URL("../../threadkeep/dist/bin.js", import.meta.url));
const STDERR_TAIL_CHARS = 2000;

type Flags = Record<string, string | string[] | boolean | undefined>;

interface Call {
  flags?: Flags;
  stdin?: Uint8Array | string;
  /** Further git config for this call. */
  gitSettings?: Setting[];
  /** Takes each line of stdout, which otherwise goes to the job's log. */
  onLine?(line: string): void;
}

export interface Exit {
  code: number;
  /** The last part of stderr. */
  stderrTail: string;
}

export type Command = ReturnType<typeof createCommand>;

/** Runs this checkout's threadkeep command on the job's git store. Calls throw once `cancelled` aborts. */
export function createCommand(
  inputs: Inputs,
  checkout: Checkout,
  { cancelled, mayShow }: { cancelled: AbortSignal; mayShow: boolean },
) {
  const log = mayShow ? logLine : () => {};
  const everywhere: Flags = { ...storeFlags(inputs), "trust-project": inputs["trust-project"] };
  const inherited = Object.fromEntries(
    Object.entries(process.env).filter(([name]) => !name.startsWith("INPUT_")),
  );

  async function call(
    verb: string,
    operand: string,
    { flags, stdin = "", gitSettings = [], onLine = log }: Call,
  ): Promise<Exit> {
    cancelled.throwIfAborted();
    const args = [BIN, verb, ...asArguments({ ...everywhere, ...flags }), "--", operand];
    const env = {
      ...inherited,
      ...configEnv([...checkout.gitSettings, ...gitSettings]),
      FORCE_COLOR: undefined,
    };
    // Detached, so that a SIGINT for the step cannot reach it: that would cancel the turn for good.
    const child = spawn(process.execPath, args, { cwd: checkout.cwd, env, detached: true });
    const stop = () => child.kill("SIGTERM");
    cancelled.addEventListener("abort", stop);
    // A command that refuses its flags never reads its input.
    child.stdin.on("error", () => {}).end(stdin);
    let stderrTail = "";
    eachLine(child.stdout, onLine);
    eachLine(child.stderr, (line) => {
      stderrTail = `${stderrTail}${line}\n`.slice(-STDERR_TAIL_CHARS);
      if (onLine === log) log(line);
    });
    const [code] = await once(child, "close");
    cancelled.removeEventListener("abort", stop);
    cancelled.throwIfAborted();
    return { code: code ?? 1, stderrTail: stderrTail.trim() };
  }

  /** The values that a command prints with --json, of those that `keep` accepts. It throws the command's error. */
  async function json<Value>(
    verb: string,
    id: string,
    flags: Flags = {},
    { keep = () => true, gitSettings }: Pick<Call, "gitSettings"> & { keep?(value: Value): boolean } = {},
  ) {
    const values: Value[] = [];
    let failure: ErrorInfo | undefined;
    const { code, stderrTail } = await call(verb, id, {
      flags: { ...flags, json: true },
      gitSettings,
      onLine(line) {
        const value = JSON.parse(line);
        if (value.error) failure = value.error;
        else if (keep(value)) values.push(value);
      },
    });
    if (code === 0) return values;
    throw ThreadkeepError.from(failure ?? { code: "internal", message: stderrTail });
  }

  /** The command as a person types it in their own clone. */
  function forReader(...words: string[]): string {
    const flags = Object.entries(storeFlags(inputs)).flatMap(([name, value]) =>
      value ? [`--${name}`, value] : [],
    );
    return ["threadkeep", ...words, ...flags].map(quoteWord).join(" ");
  }

  return { call, json, forReader };
}

/** The command repeats these in its hints, so they hold no path of the runner. */
const storeFlags = (inputs: Inputs) => ({
  store: "git:.",
  remote: inputs.remote,
  "ref-prefix": inputs["ref-prefix"],
});

/** With `=`, no value can be taken for a flag. */
function asArguments(flags: Flags): string[] {
  return Object.entries(flags).flatMap(([name, value]) => {
    if (typeof value === "boolean") return value ? [`--${name}`] : [];
    return [value ?? []].flat().map((each) => `--${name}=${each}`);
  });
}

/** Not readline, which also ends a line at characters that JSON may hold. */
function eachLine(stream: Readable, onLine: (line: string) => void): void {
  let rest = "";
  stream.setEncoding("utf8").on("data", (chunk: string) => {
    const lines = chunk.split("\n");
    lines[0] = rest + lines[0];
    rest = lines.pop() ?? "";
    for (const line of lines) onLine(line);
  });
  stream.on("end", () => rest && onLine(rest));
}
