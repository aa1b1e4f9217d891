import { mkdir, rm, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import type { PreparedPlan, Task } from "@threadkeep/contract/work";

/** In a work tree, where its agent finds the packs and the feedback. It is never committed. */
const CONTEXT_DIR = ".threadkeep-context";

export interface ContextFile {
  /** From the work tree's top. */
  path: string;
  bytes: Uint8Array;
  onDemand: boolean;
}

/** The approved bytes of a task's packs, in their order. */
export function contextOf(prepared: PreparedPlan, task: Task): ContextFile[] {
  return task.packs.flatMap((id) =>
    (prepared.plan.packs.find((pack) => pack.id === id)?.files ?? []).map(({ path, digest, onDemand }) => ({
      path: `${CONTEXT_DIR}/${id}/${path}`,
      bytes: prepared.bytesOf(digest),
      onDemand,
    })),
  );
}

export async function layContext(dir: string, files: ContextFile[], feedback = ""): Promise<void> {
  await clearContext(dir);
  const own = [
    { path: `${CONTEXT_DIR}/.gitignore`, bytes: "*\n" },
    ...(feedback ? [{ path: `${CONTEXT_DIR}/feedback.md`, bytes: `${feedback}\n` }] : []),
  ];
  for (const { path, bytes } of files.length > 0 || feedback ? [...own, ...files] : []) {
    await mkdir(dirname(join(dir, path)), { recursive: true });
    await writeFile(join(dir, path), bytes);
  }
}

export const clearContext = (dir: string) => rm(join(dir, CONTEXT_DIR), { recursive: true, force: true });
