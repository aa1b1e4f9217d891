import { Collapsible } from "@base-ui/react/collapsible";
import { ChevronRight } from "lucide-react";
import type { ReactNode } from "react";

/** Its children are drawn only while it is open, so a large result costs nothing until then. */
export function Fold(props: {
  summary: ReactNode;
  defaultOpen?: boolean;
  className?: string;
  children: ReactNode;
}) {
  return (
    <Collapsible.Root className={`fold ${props.className ?? ""}`} defaultOpen={props.defaultOpen}>
      <Collapsible.Trigger className="fold-summary">
        <ChevronRight className="chevron" />
        {props.summary}
      </Collapsible.Trigger>
      <Collapsible.Panel className="fold-body stack">{props.children}</Collapsible.Panel>
    </Collapsible.Root>
  );
}
