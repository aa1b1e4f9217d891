import {
  type AcpAgent,
  type Harness,
  type HarnessPlaces,
  type HarnessSession,
  type SessionOptions,
  ThreadkeepError,
} from "@threadkeep/contract";
import { holdPackage } from "./in-use.ts";
import { effectiveInventory, type InventoryEntry, isHomeInProject, resolvePlaces } from "./inventory.ts";
import { descriptorOf, isModule, startPackage, unmetNeeds } from "./launch.ts";
import { directoryOf } from "./records.ts";
import { damageOf } from "./tree-digest.ts";

const INSTALL_LOCKED = "The project's lock file names it. Install it: threadkeep harness install";

/**
 * The installed harnesses. Each checks trust and its digest whenever it opens a session, and
 * imports nothing before that.
 */
export function installedHarnesses(
  given: HarnessPlaces,
  acpHarness: (agent: AcpAgent) => Harness,
): Harness[] {
  const places = resolvePlaces(given);

  async function open(id: string, options: SessionOptions): Promise<HarnessSession> {
    // Look it up again: a server keeps running through upgrades, removals and changes of trust.
    const item = effectiveInventory(places).find((each) => each.id === id);
    const install = item?.install;
    if (!install) {
      throw new ThreadkeepError("harness_unavailable", `The harness "${id}" is not installed.`, {
        hint: item && INSTALL_LOCKED,
      });
    }
    if (!item.trusted) throw untrusted(item, places);
    const directory = directoryOf(places.home, install);
    const release = await holdPackage(directory);
    try {
      const damage = await damageOf(directory, install);
      if (damage) {
        throw new ThreadkeepError(
          "untrusted",
          `The harness "${id}" is not the package that you trusted: ${damage}.`,
          {
            hint: `Install it afresh: threadkeep harness upgrade ${id} --force`,
          },
        );
      }
      const harness = await startPackage(directory, install.launch, acpHarness, options.signal);
      if (options.sandbox?.isolated && !harness.usesSandbox) {
        throw new ThreadkeepError("unsupported", `The harness "${id}" cannot run in a sandbox.`, {
          hint: "Cancel the turn, and use another harness.",
        });
      }
      const { ready = true, hint } = (await harness.check?.(options.env)) ?? {};
      if (!ready)
        throw new ThreadkeepError("harness_unavailable", `The harness "${id}" is not ready.`, { hint });
      const session = await harness.open(options);
      return withClose(session, async () => Promise.resolve(session.close()).finally(release));
    } catch (error) {
      release();
      throw error;
    }
  }

  return effectiveInventory(places).map(({ id, install }) => ({
    descriptor: install ? descriptorOf(install.launch) : { id },
    fingerprint: install?.fingerprint,
    usesSandbox: install && isModule(install.launch) ? true : "if-isolated",
    async check(env) {
      if (!install) return { ready: false, hint: INSTALL_LOCKED };
      const { tools, variables } = unmetNeeds(install.launch, env);
      const needs = [...tools.map((tool) => `install ${tool}`), ...variables.map((name) => `set ${name}`)];
      return needs.length === 0 ? { ready: true } : { ready: false, hint: `First ${needs.join(", and ")}.` };
    },
    open: (options) => open(id, options),
  }));
}

/** Replaces a session's `close`. It is a proxy, since a copy would lose getters and the methods of a class. */
function withClose(session: HarnessSession, close: HarnessSession["close"]): HarnessSession {
  return new Proxy({} as HarnessSession, {
    get(_, name: keyof HarnessSession) {
      if (name === "close") return close;
      const value = session[name];
      return typeof value === "function" ? value.bind(session) : value;
    },
  });
}

function untrusted({ id, version }: InventoryEntry, places: HarnessPlaces): ThreadkeepError {
  if (isHomeInProject(places)) {
    return new ThreadkeepError(
      "untrusted",
      `The record that trusts "${id}" lies inside the project, in ${places.home}.`,
      {
        hint: "Point THREADKEEP_HOME outside the project. In CI, pass --trust-project.",
      },
    );
  }
  return new ThreadkeepError(
    "untrusted",
    `You have not trusted the harness "${id}" ${version} in ${places.project}.`,
    {
      hint: `Look at it (threadkeep harness info ${id}), then run: threadkeep trust. In CI, pass --trust-project.`,
    },
  );
}
