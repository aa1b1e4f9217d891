import { gitIn } from "@threadkeep/test-fixtures/git.ts";
import { newProject } from "../project.ts";

/** A repository whose one commit holds these files. */
export function repository(files = {}, options?) {
  const tk = newProject(options);
  const git = gitIn(tk.dir);
  for (const [path, content] of Object.entries(files)) tk.write(path, content);
  git("add", ".");
  git("commit", "--quiet", "--allow-empty", "-m", "First");
  return { ...tk, git };
}
