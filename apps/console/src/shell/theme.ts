import * as z from "zod";
import { stored } from "../stored.ts";

/** Unset, the system decides. */
export const theme = stored("theme", z.enum(["light", "dark"]));

export function followTheme(): void {
  const apply = () => document.documentElement.setAttribute("data-theme", theme.get() ?? "system");
  theme.subscribe(apply);
  apply();
}
