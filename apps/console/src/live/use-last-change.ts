import type { Change } from "@threadkeep/contract";
import { useSyncExternalStore } from "react";
import { useSession } from "../session/session.ts";

/** What was last heard of one conversation. News of the others draws nothing again. */
export function useLastChange(id: string | undefined): Change | undefined {
  const { changed } = useSession().live;
  return useSyncExternalStore(changed.subscribe, () => changed.get().find((change) => change.id === id));
}
