/** What `init` writes at the top of the repository, and what `work` reads when no file is named. */
export const WORK_FILE = "threadkeep.work.yaml";
