import { useMutation, useQuery } from "@tanstack/react-query";
import { describeLeftOutReason, type LandResult } from "@threadkeep/contract";
import { useState } from "react";
import { useCapabilities } from "../data/use-capabilities.ts";
import { useSession } from "../session/session.ts";
import { Check } from "../ui/check.tsx";
import { Exact } from "../ui/exact.tsx";
import { Modal } from "../ui/modal.tsx";
import { NameList } from "../ui/name-list.tsx";
import { Failure, Loading } from "../ui/states.tsx";
import { SteadyButton } from "../ui/steady-button.tsx";
import { useSettled } from "../ui/use-settled.ts";

/** Shows a dry run, and then lands. Nothing after `to` lands, so nothing that the person has not seen. */
export function LandDialog({
  id,
  title,
  to,
  onClose,
}: {
  id: string;
  title: string;
  to: number;
  onClose(): void;
}) {
  const { backend } = useSession();
  const gates = useCapabilities().data?.gates ?? [];
  const [typedBranch, setBranch] = useState("");
  const [message, setMessage] = useState<string>();
  const [gate, setGate] = useState("");
  const [push, setPush] = useState(false);
  const branch = useSettled(typedBranch.trim());
  const {
    data: plan,
    error,
    isPending,
  } = useQuery({
    queryKey: ["land", id, to, branch, push],
    queryFn: () => backend.land(id, { to, branch: branch || undefined, push, dryRun: true }),
    staleTime: Infinity,
    gcTime: 0,
  });
  const land = useMutation({
    // It names the branch that was shown, in case someone has switched the checkout since.
    mutationFn: ({ branch }: LandResult) =>
      backend.land(id, { to, branch, message: message?.trim() || undefined, gate: gate || undefined, push }),
  });

  if (land.data) {
    return (
      <Modal title={land.data.landed ? "Landed" : "Nothing new to land"} onClose={onClose}>
        <Outcome result={land.data} />
        <Files result={land.data} />
      </Modal>
    );
  }
  return (
    <Modal title={title} onClose={onClose}>
      <label className="field">
        Branch
        <input
          placeholder={plan?.branch ?? "The current branch"}
          autoCapitalize="off"
          value={typedBranch}
          onChange={({ target }) => setBranch(target.value)}
        />
      </label>
      <label className="field">
        Commit message
        <textarea
          rows={2}
          value={message ?? plan?.message ?? ""}
          onChange={({ target }) => setMessage(target.value)}
        />
      </label>
      {gates.length > 0 && (
        <select aria-label="Gate" value={gate} onChange={({ target }) => setGate(target.value)}>
          <option value="">With no gate</option>
          {gates.map((name) => (
            <option key={name} value={name}>
              Only if {name} passes
            </option>
          ))}
        </select>
      )}
      <Check checked={push} onChange={setPush}>
        Push the branch
      </Check>
      {isPending && <Loading />}
      {plan && !plan.landed && <p className="muted">There is nothing that {plan.branch} lacks.</p>}
      {plan && <Files result={plan} />}
      <Failure error={error ?? land.error} />
      {plan && (plan.landed || push) && (
        <SteadyButton
          className="primary"
          disabled={land.isPending || branch !== typedBranch.trim()}
          onPress={() => land.mutate(plan)}
        >
          {land.isPending ? "Landing…" : `Land on ${plan.branch}`}
        </SteadyButton>
      )}
    </Modal>
  );
}

function Outcome({ result: { branch, commit, pushedTo } }: { result: LandResult }) {
  if (!commit) return <p>The conversation has no work to land.</p>;
  return (
    <p role="status">
      <Exact text={branch} /> has the work, in <code>{commit.slice(0, 12)}</code>.
      {pushedTo && ` It is pushed to ${pushedTo}.`}
    </p>
  );
}

function Files({ result: { files, leftOut, unnamed, otherBranches } }: { result: LandResult }) {
  const inferred = "Its change came during a command, and may be a person's";
  return (
    <>
      <NameList
        title="Files"
        entries={files.map((file) => ({ name: file.path, remark: file.inferred ? inferred : undefined }))}
      />
      <NameList
        title="Changed too, and not committed"
        entries={leftOut.map(({ path, reason }) => ({
          name: path,
          remark: describeLeftOutReason(reason),
        }))}
      />
      {unnamed > 0 && (
        <p className="muted small">
          Changes to untracked files that were there before, and are not committed: {unnamed}
        </p>
      )}
      <NameList title="The agent also left commits on" entries={otherBranches.map((name) => ({ name }))} />
    </>
  );
}
