import type { ConversationStatus, TurnStatus } from "@threadkeep/contract";
import type { TaskStatus } from "@threadkeep/contract/work";

type Status = ConversationStatus | TurnStatus | TaskStatus;

export const StatusDot = ({ status }: { status: Status }) => (
  <span className="dot" data-status={status} role="img" aria-label={status} />
);

export const StatusBadge = ({ status }: { status: Status }) => (
  <span className="badge" data-status={status}>
    <span className="dot" data-status={status} />
    {status}
  </span>
);
