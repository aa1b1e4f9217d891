import { hasCode, type Runner } from "@threadkeep/contract";
import { createBackend, createRunner } from "../../src/index.ts";
import { createAgent, RULES } from "./agent.ts";
import { type Client, type FollowerState, follow, work } from "./client.ts";
import { createModel } from "./model.ts";
import { createSharedStore } from "./store.ts";
import { createWorkspaces, type Disks } from "./workspace.ts";
import { createWorld, type Process, type World } from "./world.ts";

const TROUBLE_MS = 4000;
const RECOVERY_MS = 120_000;
const TICK_MS = 200;

/** A place that is filled again whenever its process has died. */
interface Post {
  role: "client" | "runner";
  start(process: Process): Runner | undefined;
  process?: Process;
  runner?: Runner;
}

/** One run: a few seconds of work under faults, then calm until every turn has ended, then a shutdown. */
export async function simulate(seed: number, onTrace?: (line: string) => void): Promise<World> {
  const world = createWorld(seed, onTrace);
  const { random } = world;
  const ids = ["a", "b"].slice(0, random.pick([1, 1, 2]));
  const models = new Map(ids.map((id) => [id, createModel(world)]));
  const shared = createSharedStore(world, models);
  const messages: Client["messages"] = [];
  const followers: FollowerState[] = [];
  let over = false;

  function onError(error: unknown): void {
    const known = hasCode(error, "unavailable", "not_found");
    world.check(known, "every error is a known one", String((error as Error)?.stack ?? error));
  }

  function clientPost(): Post {
    // Followers in one process share their reads.
    const own = Array.from({ length: random.between(1, 2) }, () => ({ following: random.pick(ids) }));
    followers.push(...own);
    return {
      role: "client",
      start(process) {
        const { clock, name } = process;
        const backend = createBackend({ store: shared.connect(process), clock, actor: name, env: {} });
        const client = { world, models, process, backend, messages };
        void work(client);
        for (const follower of own) void follow(client, follower);
      },
    };
  }

  /** A server finds its own work. The other kind is `threadkeep resume`, run again and again. */
  function runnerPost(server: boolean): Post {
    return {
      role: "runner",
      start(process) {
        const disks: Disks = new Map();
        const runner = createRunner({
          store: shared.connect(process),
          clock: process.clock,
          harnesses: [createAgent(world, models, process, disks)],
          workspaceProvider: createWorkspaces(world, process, disks),
          env: {},
          rules: RULES,
          claim: server ? undefined : "none",
          maxTurns: random.pick([1, 4]),
          parkAfterMs: random.pick([0, 200, 5000]),
          keepWarmMs: random.pick([0, 1000]),
          idleTimeoutMs: 3000,
          onError,
        });
        if (!server) void resumeInTrouble(runner, process);
        return runner;
      },
    };
  }

  async function resumeInTrouble(runner: Runner, process: Process): Promise<void> {
    while (!world.calm && posts.some((post) => post.process === process)) {
      const onWait = () => random.pick(["wait", "park"] as const);
      await runner.drive(random.pick(ids), { onWait }).catch(onError);
      await process.sleep(random.between(50, 600));
    }
  }

  function shutDown(post: Post): void {
    const { process, runner } = post;
    if (!process?.alive || !runner) return;
    post.process = undefined;
    leaving.add(process);
    runner
      .close({ drainMs: random.pick([0, 500]) })
      .catch(onError)
      .finally(() => leaving.delete(process));
  }

  function harm(post: Post, process: Process): void {
    const { name } = process;
    if (world.strikes(`${post.role} crashed`, 0.025, name)) shared.crash(process);
    else if (post.runner && world.strikes("runner shut down", 0.015, name)) shutDown(post);
    else if (shared.holdsLease(process) && world.strikes("lease lost", 0.05, name))
      shared.expireLeasesOf(process, 0);
    else if (world.strikes("process stalled", 0.015, name)) {
      const ms = random.between(100, 3000);
      process.stalledUntil = world.now + ms;
      if (ms > 500) shared.expireLeasesOf(process, 500);
    }
  }

  function tick(): void {
    if (over) return;
    for (const post of posts) {
      if (post.process?.alive) {
        harm(post, post.process);
      } else {
        post.process = world.spawn(post.role);
        post.runner = post.start(post.process);
      }
    }
    if (world.strikes("store was away", 0.01)) shared.goAway(random.between(100, 1500));
    world.after(random.between(1, 2 * TICK_MS), tick);
  }

  const leaving = new Set<Process>();
  const posts = [clientPost(), clientPost(), runnerPost(true), runnerPost(random.chance(0.5))];
  if (random.chance(0.3)) posts.push(clientPost(), runnerPost(random.chance(0.5)));

  const turnsEnded = () => ids.every((id) => !models.get(id)?.currentTurn());
  const followersCaughtUp = () =>
    followers.every(({ following, seen }) => (seen?.seq ?? 0) === models.get(following)?.entries.length);
  const runnersClosed = () => [...leaving].every(({ alive }) => !alive);

  process.on("unhandledRejection", onError);
  try {
    tick();
    await world.run(TROUBLE_MS);
    world.calm = true;
    if (!world.violation) world.trace?.("", "faults stop");
    const LIVE = "every turn ends once faults stop";
    world.check(await world.run(RECOVERY_MS, turnsEnded), LIVE, "A turn never ended.");
    const caughtUp = await world.run(RECOVERY_MS, followersCaughtUp);
    world.check(caughtUp, "followers see the log's order", "A follower never got the last events.");
    over = true;
    for (const post of posts) shutDown(post);
    world.check(await world.run(RECOVERY_MS, runnersClosed), LIVE, "A runner never closed.");
  } finally {
    process.off("unhandledRejection", onError);
  }
  return world;
}
