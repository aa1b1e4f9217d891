import { useQuery } from "@tanstack/react-query";
import { type Conversation, errorInfoSchema, isWaiting } from "@threadkeep/contract";
import { isTaskSettled, type RunView, WORK_DECLINED } from "@threadkeep/contract/work";
import { nameOfItem } from "@threadkeep/internal/inbox/item";
import { quoteWord } from "@threadkeep/internal/text/quote-word";
import { Link } from "wouter";
import { useWaits } from "../data/use-waits.ts";
import { hrefOf } from "../navigation/hash-routing.ts";
import { useSession } from "../session/session.ts";
import { Problem } from "../ui/states.tsx";

/** Why a run is not going on, and how it can. Nothing while it runs, or once every task is accepted. */
export function RunState({ run, conversation }: { run: RunView; conversation: Conversation }) {
  const { id, status } = conversation;
  const { approved, denied, origin, tasks } = run;
  const wait = useWaits().data?.find(({ conversationId }) => conversationId === id);
  const declined = useDeclined(conversation);
  const command = `threadkeep work run ${origin ? quoteWord(origin.file) : "FILE"}`;

  if (isWaiting(status))
    return (
      <Link href={hrefOf("/inbox", { item: wait && nameOfItem(wait) })}>The plan waits for approval</Link>
    );
  if (denied) {
    const message = `${denied.by} denied the plan${denied.reason ? `: ${denied.reason}` : "."}`;
    return <Problem message={message} hint={`Change the work file, then put it up again: ${command}`} />;
  }
  if (status === "running" || tasks.every((task) => task.status === "accepted")) return null;
  if (!approved)
    return (
      <Problem
        message="The plan was withdrawn before anyone approved it."
        hint={`To put it up again: ${command}`}
      />
    );
  if (declined)
    return (
      <Problem
        message={`The server cannot run this plan. ${declined.message}`}
        hint={`To go on: ${command}`}
      />
    );
  if (tasks.every(isTaskSettled))
    return (
      <Problem
        message="A task is out of attempts."
        hint={`Change it, or raise its attempts. Then: ${command}`}
      />
    );
  const server = origin && status !== "idle" ? " A server or worker that has its work file takes it up." : "";
  return <Problem message={`No controller is running.${server}`} hint={`To go on yourself: ${command}`} />;
}

/** A server's reason, for as long as nothing has happened since. */
function useDeclined({ id, lastSeq, status }: Conversation) {
  const { backend } = useSession();
  const { data } = useQuery({
    queryKey: ["declined", id, lastSeq],
    queryFn: () => backend.getEvents(id, { type: WORK_DECLINED, after: lastSeq - 1 }),
    enabled: status !== "running",
  });
  return errorInfoSchema.safeParse(data?.events[0]?.data).data;
}
