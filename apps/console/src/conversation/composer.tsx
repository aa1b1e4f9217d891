import { useMutation } from "@tanstack/react-query";
import type { Receipt } from "@threadkeep/contract";
import { ArrowUp, ListPlus } from "lucide-react";
import type { KeyboardEvent, ReactNode } from "react";
import * as z from "zod";
import { useCell } from "../cell.ts";
import { useSession } from "../session/session.ts";
import { AgentSelect } from "../start/agent-select.tsx";
import { stored } from "../stored.ts";
import { Failure } from "../ui/states.tsx";

/** The key stays with the words, so sending them again, after a double click or a reload, admits nothing new. */
const draftSchema = z.object({ key: z.string(), text: z.string(), harness: z.string().optional() });
type Draft = z.infer<typeof draftSchema>;

interface Props {
  /** Left out, the message starts a conversation. */
  id?: string;
  /** The agent that is shown until another is chosen. */
  harness?: string;
  workspace?: string;
  /** A turn is unfinished, so this one will queue. */
  busy?: boolean;
  /** A message would be refused now. A draft can still be written. */
  withheld?: boolean;
  onSent(receipt: Receipt): void;
  children?: ReactNode;
}

export function Composer({ id, harness, workspace, busy, withheld, onSent, children }: Props) {
  const { backend, grant } = useSession();
  const cell = stored(`draft:${id ?? ""}`, draftSchema);
  const draft = useCell(cell);
  const agent = draft?.harness ?? harness;
  const edit = (changes: Partial<Draft>) =>
    cell.set({ text: "", ...draft, ...changes, key: crypto.randomUUID() });

  const { mutate, isPending, error } = useMutation({
    async mutationFn({ key, text, harness: chosen }: Draft) {
      const receipt = await backend.send(id ?? `${grant.prefix ?? ""}${key.slice(-12)}`, {
        key,
        text,
        // Naming the agent that a conversation has already would make it drop its profile.
        harness: id ? (chosen === harness ? undefined : chosen) : (chosen ?? harness),
        workspace: workspace === undefined ? undefined : { name: workspace, path: "." },
      });
      if (cell.get()?.key === key) cell.set(undefined);
      return receipt;
    },
    onSuccess: (receipt) => onSent(receipt),
  });
  const sendable = Boolean(draft?.text.trim()) && !isPending && !withheld;
  const send = () => draft && sendable && mutate(draft);

  function onKeyDown(event: KeyboardEvent): void {
    // On a touch screen, Enter is the only way to break a line.
    const typing = event.shiftKey || event.nativeEvent.isComposing || matchMedia("(pointer: coarse)").matches;
    if (event.key === "Escape") (event.target as HTMLElement).blur();
    if (event.key !== "Enter" || typing) return;
    event.preventDefault();
    send();
  }

  return (
    <div className="stack">
      <Failure error={error} />
      <div className="composer">
        <textarea
          aria-label="Message"
          placeholder={agent === "shell" ? "A command line, like git status" : "Tell the agent what to do"}
          rows={2}
          value={draft?.text ?? ""}
          readOnly={isPending}
          onChange={({ target }) => edit({ text: target.value })}
          onKeyDown={onKeyDown}
        />
        <div className="controls">
          <AgentSelect value={agent} onChange={(harness) => edit({ harness: harness || undefined })} />
          {children}
          <button type="button" className="primary" disabled={!sendable} onClick={send}>
            {busy ? (
              <>
                <ListPlus /> Queue
              </>
            ) : (
              <>
                <ArrowUp /> Send
              </>
            )}
          </button>
        </div>
      </div>
    </div>
  );
}
