import { newProject } from "../project.ts";

export const ADMIN = "an-admin-token-for-tests";

/** Starts `serve` or `worker`, and resolves when it is ready. */
export async function startService(tk, args, options?) {
  const service = tk.start(["--json", ...args], options);
  let printed = "";
  service.child.stdout.on("data", (text) => {
    printed += text;
  });
  await service.sees("\n");
  const stop = (signal = "SIGTERM") => service.child.kill(signal) && service.done;
  return { ...service, ...JSON.parse(printed), stop };
}

/** A server in a project, and a client of it in another directory. */
export async function served(args = [], tk = newProject()) {
  const server = await startService(tk, ["serve", "--port", "0", ...args], {
    env: { THREADKEEP_TOKEN: ADMIN },
  });
  const client = newProject({ env: { THREADKEEP_URL: server.url, THREADKEEP_TOKEN: ADMIN } });
  return { tk, server, client };
}

/** Resolves once a conversation has an event of this type. */
export async function reaches(tk, id, type) {
  const follower = tk.start(["--json", "events", id, "--follow"]);
  await follower.sees(`"type":"${type}"`);
  follower.child.kill();
}

export const decisionFlags = ({ approvalId, digest }) => ["--approval", approvalId, "--digest", digest];
