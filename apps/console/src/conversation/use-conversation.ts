import { useQuery } from "@tanstack/react-query";
import { useEffect, useMemo } from "react";
import { useCell } from "../cell.ts";
import { RECHECK_MS } from "../list/use-conversations.ts";
import { mergeChanges } from "../live/merge-changes.ts";
import { useSession } from "../session/session.ts";
import { createLogReader } from "./log-reader.ts";

/** A conversation's summary and a window on its log, both kept up to date. */
export function useConversation(id: string, at: number | undefined) {
  const { backend, live } = useSession();
  const reader = useMemo(() => createLogReader(backend, id), [backend, id]);
  useEffect(() => {
    reader.open(at);
    return live.subscribe((change) => (!change || change.id === id) && reader.refresh());
  }, [reader, live, id, at]);

  const { data } = useQuery({
    queryKey: ["conversation", id],
    queryFn: () => backend.getConversation(id),
    refetchInterval: RECHECK_MS,
  });
  const changes = useCell(live.changed).filter((change) => change.id === id);
  const [conversation] = mergeChanges(data ? [data] : [], changes);
  return { conversation, reader, ...useCell(reader.state) };
}
