import { useQuery } from "@tanstack/react-query";
import { useSession } from "../session/session.ts";

export const APPROVALS = ["approvals"];

/** A token that may not read has no stream of changes. */
const POLL_MS = 3000;

export function useApprovals() {
  const { backend, can } = useSession();
  return useQuery({
    queryKey: APPROVALS,
    queryFn: () => backend.listApprovals(),
    enabled: can("read") || can("approve"),
    refetchInterval: can("read") ? false : POLL_MS,
    refetchIntervalInBackground: true,
  });
}
