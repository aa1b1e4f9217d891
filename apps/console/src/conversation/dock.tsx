import { useMutation, useQuery } from "@tanstack/react-query";
import { type Conversation, statusesWith, statusTraits, type TranscriptTurn } from "@threadkeep/contract";
import { Moon, Square } from "lucide-react";
import { useState } from "react";
import { Composer } from "../composer/composer.tsx";
import { whyNotSendable } from "../composer/refusal.ts";
import type { Sent } from "../composer/send.ts";
import { ControlNotice, useControl } from "../control/control.tsx";
import { runOf } from "../data/runs.ts";
import { useSession } from "../session/session.ts";
import { Failure, Problem } from "../ui/states.tsx";
import { SteadyButton } from "../ui/steady-button.tsx";
import { formatTime, useNow } from "../ui/time.tsx";
import { describeSteer } from "./steers.ts";

interface Props {
  conversation: Conversation;
  turns: TranscriptTurn[];
  onSent(): void;
}

export function Dock({ conversation, turns, onSent }: Props) {
  const session = useSession();
  const { id, turnId, lastSeq, status } = conversation;
  const control = useControl(id, lastSeq);
  const [sent, setSent] = useState<Sent>();
  const steering = sent && turnId && describeSteer(sent, turns);
  const cancel = useMutation({ mutationFn: (turnId: string) => session.backend.cancel(id, { turnId }) });
  const refusal = whyNotSendable(conversation, session);
  return (
    <div className="dock column stack">
      {status === "sleeping" && <Sleep {...conversation} />}
      {statusTraits[status].needsRunner && !runOf(conversation) && <Unclaimed {...conversation} />}
      <Failure error={cancel.error} />
      {refusal ? (
        <p className="muted">{refusal}</p>
      ) : (
        <>
          <ControlNotice control={control} only="send" />
          <p className="steering muted small" aria-live="polite">
            {steering && `Your steer: ${steering}`}
          </p>
          <Composer
            conversation={conversation}
            withheld={control !== undefined}
            onSent={(result) => {
              setSent(result);
              onSent();
            }}
          >
            {turnId && (
              // The key makes it a new button for each turn, so a second tap cannot cancel the next one.
              <SteadyButton
                key={turnId}
                aria-label="Cancel turn"
                disabled={cancel.isPending}
                onPress={() => cancel.mutate(turnId)}
              >
                <Square fill="currentColor" /> <span className="wide-only">Cancel turn</span>
              </SteadyButton>
            )}
          </Composer>
        </>
      )}
    </div>
  );
}

function Sleep({ id, wakeAt }: Conversation) {
  const { backend, can } = useSession();
  const wake = useMutation({ mutationFn: () => backend.wake(id) });
  return (
    <>
      <p className="details muted small">
        <span>
          <Moon /> Asleep at the provider's limit{wakeAt && `, until ${formatTime(wakeAt)}`}
        </span>
        {can("send") && (
          <button type="button" className="quiet" disabled={wake.isPending} onClick={() => wake.mutate()}>
            Try now
          </button>
        )}
      </p>
      <Failure error={wake.error} />
    </>
  );
}

/** Every turn is queued for a moment, so only one that stays so is asked about. */
const OVERDUE_MS = 3000;

/** Why no runner takes the turn, if none will. */
function Unclaimed({ id, updatedAt }: Conversation) {
  const { backend } = useSession();
  const isOverdue = useNow(OVERDUE_MS) - Date.parse(updatedAt) > OVERDUE_MS;
  const { data } = useQuery({
    queryKey: ["unclaimed", id, updatedAt],
    queryFn: () =>
      backend.listConversations({ prefix: id, status: statusesWith("needsRunner"), explain: true }),
    enabled: isOverdue,
    refetchInterval: 10 * OVERDUE_MS,
  });
  const why = data?.conversations.find((each) => each.id === id)?.unclaimed;
  return why && <Problem message={`Nothing runs this turn. ${why.message}`} hint={why.hint} />;
}
