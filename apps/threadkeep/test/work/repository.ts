import { execFileSync } from "node:child_process";
import { newProject } from "../project.ts";

/** Runs git as someone with a name, which the command under test is not given. */
export const gitIn =
  (cwd) =>
  (...args) =>
    execFileSync("git", ["-c", "user.name=T", "-c", "user.email=t@localhost", ...args], {
      cwd,
      encoding: "utf8",
    }).trim();

/** A repository whose one commit holds these files. */
export function repository(files = {}, options?) {
  const tk = newProject(options);
  const git = gitIn(tk.dir);
  for (const [path, content] of Object.entries(files)) tk.write(path, content);
  git("add", ".");
  git("commit", "--quiet", "--allow-empty", "-m", "First");
  return { ...tk, git };
}
