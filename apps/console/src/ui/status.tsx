import type { ConversationStatus, TurnStatus } from "@threadkeep/contract";

type Status = ConversationStatus | TurnStatus;

export const StatusDot = ({ status }: { status: Status }) => (
  <span className="dot" data-status={status} role="img" aria-label={status} />
);

export const StatusBadge = ({ status }: { status: Status }) => (
  <span className="badge" data-status={status}>
    <span className="dot" data-status={status} />
    {status}
  </span>
);
