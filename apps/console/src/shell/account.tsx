import { useMutation } from "@tanstack/react-query";
import { CircleUser } from "lucide-react";
import { useSession } from "../session/session.ts";

/** A menu's code is large, so a plain button stands in for it until the first click. */
export function Account({ showHelp }: { showHelp(): void }) {
  const { name } = useSession().grant;
  const { data, error, mutate } = useMutation({ mutationFn: () => import("./account-menu.tsx") });
  const trigger = (
    <>
      <CircleUser /> <span className="clip">{error ? "Reload for the menu" : name}</span>
    </>
  );
  if (data) return <data.AccountMenu trigger={trigger} showHelp={showHelp} />;
  return (
    <button
      type="button"
      className="destination"
      aria-label={`Account: ${name}`}
      aria-haspopup="menu"
      onClick={() => mutate()}
    >
      {trigger}
    </button>
  );
}
