import { useMutation, useQueryClient } from "@tanstack/react-query";
import { type Decision, limits, type PendingApproval, type ToolKind } from "@threadkeep/contract";
import { isUnknownAction } from "@threadkeep/internal/approval/action";
import { Check, ShieldQuestion, X } from "lucide-react";
import { type KeyboardEvent, type MouseEvent, type ReactNode, useId, useState } from "react";
import { ControlNotice, useControl } from "../conversation/control.tsx";
import { useSession } from "../session/session.ts";
import { isShortcut } from "../shell/shortcuts.tsx";
import { Exact } from "../text/exact.tsx";
import { Code } from "../text/highlighted.tsx";
import { Fold } from "../ui/fold.tsx";
import { Failure, Problem } from "../ui/states.tsx";
import { ActionView } from "./action-view.tsx";
import { APPROVALS } from "./use-approvals.ts";

const QUESTIONS: Record<ToolKind, string> = {
  read: "Read this?",
  edit: "Make this edit?",
  delete: "Delete this?",
  move: "Move this?",
  search: "Run this search?",
  execute: "Run this command?",
  think: "Go on with this?",
  fetch: "Fetch this?",
  other: "Use this tool?",
};
const KEYS: Record<string, Decision> = { a: "allow", d: "deny" };

type Approval = Pick<
  PendingApproval,
  "conversationId" | "approvalId" | "digest" | "action" | "needsPerson" | "seq"
>;

export function ApprovalCard({ approval, origin }: { approval: Approval; origin?: ReactNode }) {
  const { conversationId, approvalId, digest, action, needsPerson, seq } = approval;
  const { backend, can } = useSession();
  const queries = useQueryClient();
  const heading = useId();
  const [reason, setReason] = useState("");
  const { mutate, isPending, isSuccess, error } = useMutation({
    mutationFn: (decision: Decision) =>
      backend.decide(conversationId, { approvalId, digest, decision, reason: reason.trim() || undefined }),
    onSuccess: () => queries.invalidateQueries({ queryKey: APPROVALS }),
  });
  const control = useControl(conversationId, seq);
  const disabled = isPending || isSuccess || control !== undefined;

  // The second click of a double click must not land on the approval that slides into this one's place.
  const onClick = (decision: Decision) => (event: MouseEvent) => event.detail <= 1 && mutate(decision);
  function onKeyDown(event: KeyboardEvent): void {
    const decision = KEYS[event.key];
    if (decision && can("approve") && !disabled && !event.repeat && isShortcut(event.nativeEvent))
      mutate(decision);
  }

  return (
    <article
      className="approval card stack"
      aria-labelledby={heading}
      tabIndex={-1}
      data-stop
      onKeyDown={onKeyDown}
    >
      <header>
        <h2 id={heading}>
          <ShieldQuestion /> {QUESTIONS[action.kind] ?? QUESTIONS.other}
        </h2>
        {action.tool !== undefined && (
          <code className="tag">
            <Exact text={action.tool} />
          </code>
        )}
        {origin}
      </header>
      {isUnknownAction(action) && <Problem message="The agent did not say what it will do." />}
      {needsPerson && <Problem message="Only a person may allow this." hint={needsPerson} />}
      <ActionView action={action} />
      <Fold
        className="small"
        summary={
          <>
            Digest <code>{digest.slice(0, 12)}</code> covers exactly this
          </>
        }
      >
        <Code text={JSON.stringify(action, null, 2)} language="json" />
      </Fold>
      <Failure error={error} />
      <ControlNotice control={control} only="decide" />
      {can("approve") ? (
        <footer>
          <input
            aria-label="Reason"
            placeholder="Reason (optional)"
            maxLength={limits.reasonChars}
            value={reason}
            onChange={({ target }) => setReason(target.value)}
          />
          <button type="button" disabled={disabled} onClick={onClick("deny")}>
            <X /> Deny
          </button>
          <button type="button" className="primary" disabled={disabled} onClick={onClick("allow")}>
            <Check /> Allow
          </button>
        </footer>
      ) : (
        <p className="muted small">Waiting for someone whose token may approve.</p>
      )}
    </article>
  );
}
