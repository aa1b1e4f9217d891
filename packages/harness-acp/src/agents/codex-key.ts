import { joinShellWords } from "@threadkeep/internal/text/shell-words";
import type { SessionFiles } from "../session-files.ts";

/**
 * The variables with which Codex keeps a login in memory. Otherwise it writes a key to `auth.json`, over
 * the user's own login. The adapter has no way to pass that setting, so a script stands in for Codex.
 */
export function keepLoginInMemory(adapter: string[], env: Record<string, string>, files: SessionFiles) {
  const { CODEX_PATH = "" } = env;
  // With no path, only the adapter knows where its Codex is, at the cost of loading it a second time.
  const program = CODEX_PATH ? [CODEX_PATH] : [...adapter, "cli"];
  const codex = joinShellWords(["env", `CODEX_PATH=${CODEX_PATH}`, ...program]);
  const script = `#!/bin/sh\nexec ${codex} "$@" -c 'cli_auth_credentials_store="ephemeral"'\n`;
  return { CODEX_PATH: files.writeScript("codex", script) };
}
