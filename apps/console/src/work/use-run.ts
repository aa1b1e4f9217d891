import { useQuery } from "@tanstack/react-query";
import { foldWork, type WorkState, workEventTypes } from "@threadkeep/contract/work";
import { useEffect } from "react";
import { useSession } from "../session/session.ts";

/** A run's state, read on from where it was until it has reached `lastSeq`. */
export function useRun(id: string, lastSeq: number) {
  const { backend } = useSession();
  const { data, error, isPending, isFetching, refetch } = useQuery({
    queryKey: ["run", id],
    // A cursor that is refused must not come back with the next visit.
    gcTime: 0,
    structuralSharing: false,
    async queryFn({ client, queryKey }) {
      let { state, cursor } = client.getQueryData<{ state?: WorkState; cursor?: string }>(queryKey) ?? {};
      for (let more = true; more; ) {
        const page = await backend.getEvents(id, { type: workEventTypes, after: cursor });
        state = foldWork(page.events, state);
        ({ cursor, more } = page);
      }
      return { state, cursor };
    },
  });
  const behind = Number.parseInt(data?.cursor ?? "", 10) < lastSeq;
  useEffect(() => {
    if (behind && !isFetching && !error) refetch();
  }, [behind, isFetching, error, refetch]);
  return { run: data?.state?.view, error, isPending, refetch };
}
