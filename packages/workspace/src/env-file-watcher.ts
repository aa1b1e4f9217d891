// Finds the env files that an agent may be about to print, so that their secrets are known in time.
import { basename, resolve } from "node:path";
import { type Action, type AgentEvent, eventDataSchemas, isFinished } from "@threadkeep/contract";
import type { EnvFileWatcher } from "@threadkeep/contract/workspace";
import { commandOf, pathsOf } from "@threadkeep/internal/approval/action";
import { ancestorsOf, isWithin } from "@threadkeep/internal/paths";
import { createEnvFileFinder, isEnvFile, readIfChanged } from "./env-files.ts";
import type { LocalLocation } from "./location.ts";

const MAX_FILES = 500;

export function watchEnvFiles(
  { root, cwd, copyOf }: LocalLocation,
  onText: (text: string) => void,
): EnvFileWatcher {
  /** The version of each file that was found, by path. One that could not be read has none. */
  const files = new Map<string, string | undefined>();
  // A work tree has no ignored files, so an agent goes for those of the main checkout.
  const tops = copyOf ? [root, copyOf.original] : [root];
  const nearby = [cwd, ...ancestorsOf(cwd)].filter((directory) => isWithin(directory, root));
  const { envFilesIn, findEnvFiles } = createEnvFileFinder();
  const streaming = new Set<string>();

  function read(found: string[]): void {
    for (const path of new Set([...found.slice(0, MAX_FILES), ...files.keys()])) {
      const file = readIfChanged(path, files.get(path));
      if (file) onText(file.text);
      if (files.has(path) || files.size < MAX_FILES) files.set(path, file?.version ?? files.get(path));
    }
  }
  const readNearby = () => read(nearby.flatMap(envFilesIn));
  const readAll = () => read([...nearby.flatMap(envFilesIn), ...tops.flatMap(findEnvFiles)]);

  function beforeAction({ input = {}, diffs = [] }: Pick<Action, "input" | "diffs">): void {
    const isEnv = (path: string) => isEnvFile(basename(path));
    const texts = [
      ...diffs.filter(({ path }) => isEnv(path)).flatMap(({ oldText, newText }) => [oldText, newText]),
      ...(pathsOf({ input }).some(isEnv) ? Object.values(input) : []),
    ];
    const command = commandOf({ input });
    for (const text of texts) if (typeof text === "string" && text !== command) onText(text);

    // A file that is named is found even where the search of the workspace does not reach.
    const named = [...pathsOf({ input, diffs }), ...(command?.split(/[\s"'=<>;&|()]+/) ?? [])].filter(isEnv);
    read(named.map((path) => resolve(cwd, path)).filter((path) => tops.some((top) => isWithin(path, top))));
  }

  function beforeEvent(event: AgentEvent): void {
    if (event.type !== "tool.called" && event.type !== "tool.updated") return;
    // A harness may be anyone's code. What does not fit is the sanitizer's to deal with.
    const data = eventDataSchemas["tool.updated"].safeParse(event.data).data;
    if (!data) return;
    const { toolCallId, input, diffs, output, outputDelta } = data;
    if (input || diffs) beforeAction({ input, diffs });

    // Chunks of output may come by the thousand, so only a call's first and its end are worth a full search.
    const ended = isFinished(data);
    const hasOutput = output !== undefined || outputDelta !== undefined;
    if (hasOutput && (ended || !streaming.has(toolCallId))) readAll();
    else readNearby();
    if (ended) streaming.delete(toolCallId);
    else if (hasOutput) streaming.add(toolCallId);
  }

  readAll();
  return { beforeEvent, beforeAction };
}
