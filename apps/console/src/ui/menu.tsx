import { Menu as Base } from "@base-ui/react/menu";
import { Check } from "lucide-react";
import type { ReactNode } from "react";

/** It starts open, since it is loaded by the click that asks for it. */
export function Menu(props: { label: string; className: string; trigger: ReactNode; children: ReactNode }) {
  return (
    <Base.Root defaultOpen>
      <Base.Trigger className={props.className} aria-label={props.label}>
        {props.trigger}
      </Base.Trigger>
      <Base.Portal>
        <Base.Positioner sideOffset={6} align="end" className="above">
          <Base.Popup className="menu">{props.children}</Base.Popup>
        </Base.Positioner>
      </Base.Portal>
    </Base.Root>
  );
}

export const MenuItem = ({ onClick, children }: { onClick(): void; children: ReactNode }) => (
  <Base.Item onClick={() => onClick()}>{children}</Base.Item>
);

export function MenuChoice<Value extends string>(props: {
  value: Value;
  options: Record<Value, string>;
  onChange(value: Value): void;
}) {
  return (
    <Base.RadioGroup value={props.value} onValueChange={(value) => props.onChange(value)}>
      {Object.entries<string>(props.options).map(([value, label]) => (
        <Base.RadioItem key={value} value={value} closeOnClick>
          {label}
          <Base.RadioItemIndicator>
            <Check />
          </Base.RadioItemIndicator>
        </Base.RadioItem>
      ))}
    </Base.RadioGroup>
  );
}
