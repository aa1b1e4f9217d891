import { useQuery } from "@tanstack/react-query";
import { type HarnessInfo, PROTOCOL_VERSION } from "@threadkeep/contract";
import { useSession } from "../session/session.ts";

/** The agents and workspaces of the servers and workers that are up. */
export function useOffer() {
  const { backend, can } = useSession();
  return useQuery({
    queryKey: ["offer"],
    queryFn: () => backend.negotiate({ versions: [PROTOCOL_VERSION] }),
    staleTime: 10_000,
    // A token that may only send has nothing else by which to notice that the server is back.
    refetchInterval: can("read") || can("approve") ? false : 10_000,
  });
}

export const useHarnesses = (): HarnessInfo[] => useOffer().data?.harnesses ?? [];
