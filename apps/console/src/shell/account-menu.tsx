import type { ReactNode } from "react";
import { useCell } from "../cell.ts";
import { useSession } from "../session/session.ts";
import { Menu, MenuChoice, MenuItem } from "../ui/menu.tsx";
import { theme } from "./theme.ts";

export function AccountMenu({ trigger, showHelp }: { trigger: ReactNode; showHelp(): void }) {
  const { grant, signOut } = useSession();
  const chosen = useCell(theme) ?? "system";
  return (
    <Menu label={`Account: ${grant.name}`} className="destination" trigger={trigger}>
      <p className="caption">Scopes: {grant.scopes.join(", ")}</p>
      {grant.prefix && <p className="caption">For ids that start with {grant.prefix}</p>}
      <MenuChoice
        value={chosen}
        options={{ system: "System theme", light: "Light", dark: "Dark" }}
        onChange={(value) => theme.set(value === "system" ? undefined : value)}
      />
      <MenuItem onClick={showHelp}>Keyboard shortcuts</MenuItem>
      <MenuItem onClick={signOut}>Sign out</MenuItem>
    </Menu>
  );
}
