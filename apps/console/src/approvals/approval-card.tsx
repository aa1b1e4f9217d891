import { useMutation, useQueryClient } from "@tanstack/react-query";
import {
  type Decision,
  hasCode,
  limits,
  type PendingApproval,
  planOf,
  type RememberScope,
  type ToolKind,
  toErrorInfo,
} from "@threadkeep/contract";
import { describeAction, isUnknownAction } from "@threadkeep/internal/approval/action";
import { ArrowUp, Check, ListChecks, ShieldQuestion, X } from "lucide-react";
import { type KeyboardEvent, type ReactNode, useId, useRef, useState } from "react";
import * as z from "zod";
import { ControlNotice, useControl } from "../control/control.tsx";
import { WAITS } from "../data/use-waits.ts";
import { useWaitDraft } from "../data/wait-drafts.ts";
import { decisionKeyed } from "../navigation/shortcuts.tsx";
import { announce } from "../session/notices.tsx";
import { useSession } from "../session/session.ts";
import { Code } from "../text/highlighted.tsx";
import { Exact } from "../ui/exact.tsx";
import { Fold } from "../ui/fold.tsx";
import { Failure, Problem } from "../ui/states.tsx";
import { leaveFocus } from "../ui/steady-button.tsx";
import { useSteady } from "../ui/use-steady.ts";
import { ActionView } from "./action-view.tsx";
import { RememberDialog } from "./remember-dialog.tsx";
import { useActionInView } from "./use-action-in-view.ts";
import { decisionWords } from "./wording.ts";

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

type Approval = Pick<
  PendingApproval,
  "conversationId" | "approvalId" | "digest" | "action" | "needsPerson" | "remember" | "seq"
>;

export function ApprovalCard({ approval, origin }: { approval: Approval; origin?: ReactNode }) {
  const { conversationId, approvalId, digest, action, needsPerson, remember, seq } = approval;
  const { backend, can, notices } = useSession();
  const queries = useQueryClient();
  const isPlan = planOf(action) !== undefined;
  const words = decisionWords(action);
  const heading = useId();
  const [reason = "", setReason] = useWaitDraft(conversationId, approvalId, z.string());
  const [remembering, setRemembering] = useState(false);
  const card = useRef<HTMLElement>(null);
  const shownAction = useRef<HTMLDivElement>(null);
  const buttons = useRef<HTMLDivElement>(null);
  const inView = useActionInView(card, shownAction);
  const { steady, accept } = useSteady(buttons);
  const { mutate, isPending, isSuccess, error } = useMutation({
    mutationFn: (verdict: { decision: Decision; remember?: RememberScope }) =>
      backend.decide(conversationId, { approvalId, digest, ...verdict, reason: reason.trim() || undefined }),
    onSuccess: () => queries.invalidateQueries({ queryKey: WAITS }),
    onError(error, { decision }) {
      // The card disappears once someone else has decided, so show the error as a page notice.
      if (card.current && !hasCode(error, "already_decided")) return;
      const message = `Your ${words[decision]} did not count. ${toErrorInfo(error).message}`;
      announce(notices, {
        key: approvalId,
        message,
        subject: describeAction(action),
        typed: reason.trim(),
        failed: true,
      });
    },
  });
  const control = useControl(conversationId, seq);
  const disabled = isPending || isSuccess || control !== undefined;

  const decide = (decision: Decision) => !disabled && accept() && mutate({ decision });
  const decides = (decision: Decision) => ({
    disabled,
    "aria-disabled": !steady,
    onMouseDown: leaveFocus,
    onClick: () => decide(decision),
  });
  function onKeyDown(event: KeyboardEvent): void {
    const decision = decisionKeyed(event.nativeEvent);
    if (!decision || remembering) return;
    event.preventDefault();
    decide(decision);
  }
  /** Enter in this card's own field cannot be meant for another card, so it skips the `useSteady` delay. */
  function denyOnEnter({ key, ctrlKey, repeat, nativeEvent }: KeyboardEvent): void {
    const isEnter = key === "Enter" && !ctrlKey && !repeat && !nativeEvent.isComposing;
    if (isEnter && reason.trim() && !disabled) mutate({ decision: "deny" });
  }
  function showAction(): void {
    card.current?.focus({ preventScroll: true });
    card.current?.scrollIntoView({ block: "start" });
  }

  return (
    <article
      className="approval card stack"
      aria-labelledby={heading}
      ref={card}
      tabIndex={-1}
      data-stop
      onKeyDown={onKeyDown}
    >
      <header>
        <h2 id={heading}>
          {isPlan ? <ListChecks /> : <ShieldQuestion />}{" "}
          {isPlan ? "Carry out this plan?" : (QUESTIONS[action.kind] ?? QUESTIONS.other)}
        </h2>
        {action.tool !== undefined && !isPlan && (
          <code className="tag">
            <Exact text={action.tool} />
          </code>
        )}
        {origin}
      </header>
      {isUnknownAction(action) && <Problem message="The agent did not say what it will do." />}
      {needsPerson && <Problem message="Only a person may allow this." hint={needsPerson} />}
      <div className="stack" ref={shownAction}>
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
      </div>
      {!hasCode(error, "already_decided") && <Failure error={error} />}
      <ControlNotice control={control} only="decide" />
      {can("approve") ? (
        <footer>
          <input
            aria-label="Reason"
            placeholder={isPlan ? "What to change (Enter sends it back)" : "Reason (Enter denies)"}
            enterKeyHint="send"
            onKeyDown={denyOnEnter}
            maxLength={limits.reasonChars}
            value={reason}
            onChange={({ target }) => setReason(target.value)}
          />
          <div className="decisions">
            <div ref={buttons} style={{ visibility: inView ? undefined : "hidden" }}>
              <button type="button" {...decides("deny")}>
                <X /> {words.deny}
              </button>
              {remember && remember.rules.length > 0 && (
                <button type="button" disabled={disabled} onClick={() => setRemembering(true)}>
                  Remember…
                </button>
              )}
              <button type="button" className="primary" {...decides("allow")}>
                <Check /> {words.allow}
              </button>
            </div>
            {!inView && (
              <button type="button" onClick={showAction}>
                <ArrowUp /> Show the {isPlan ? "plan" : "action"}
              </button>
            )}
          </div>
        </footer>
      ) : (
        <p className="muted small">Waiting for someone whose token may approve.</p>
      )}
      {remembering && (
        <RememberDialog
          approval={approval}
          onClose={() => setRemembering(false)}
          onAllow={(scope) => {
            setRemembering(false);
            mutate({ decision: "allow", remember: scope });
          }}
        />
      )}
    </article>
  );
}
