import type { ErrorInfo } from "@threadkeep/contract";

const MOST_KEPT = 100;

export type RefusedTurns = ReturnType<typeof createRefusedTurns>;

/** Why this runner leaves some turns to others. It is in the runner's registry entry, for `ls`. */
export function createRefusedTurns(onNew: () => void) {
  const known = new Map<string, { id: string; turnId: string; error: ErrorInfo }>();
  return {
    list: () => [...known.values()],
    note(id: string, turnId: string, error: ErrorInfo): undefined {
      const before = known.get(id);
      if (!before && known.size >= MOST_KEPT) return;
      known.set(id, { id, turnId, error });
      if (before?.turnId !== turnId || before.error.message !== error.message) onNew();
    },
    forget(id: string): undefined {
      known.delete(id);
    },
  };
}
