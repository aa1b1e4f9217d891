import { type Backend, type EmbeddedBackend, type Environment, parseId } from "@threadkeep/contract";
import { callingAgents } from "./calling-agents.ts";
import { ownDepth } from "./depth.ts";
import { refuseAgent, requireMayDecide } from "./refusals.ts";

/** Every command gets its backend through here, so none lets an agent decide for itself or a delegate. */
export function guardBackend<Guarded extends Backend>(backend: Guarded, env: Environment): Guarded {
  const guards: Pick<
    Backend,
    | "send"
    | "removeConversation"
    | "setBudget"
    | "adoptTurn"
    | "decide"
    | "removeRule"
    | "answer"
    | "wake"
    | "rewind"
    | "land"
    | "addSchedule"
    | "removeSchedule"
    | "tickSchedules"
  > = {
    async send(id, request) {
      if (request.command) refuseAgent(env, "run an agent's own commands, which ask nobody");
      // The depth is how the log tells an agent's message from a person's.
      const depth = request.depth ?? (callingAgents(env).length > 0 ? ownDepth(env) + 1 : undefined);
      const chargeTo = request.chargeTo ?? callingAgents(env).find((agent) => agent !== parseId(id));
      return backend.send(id, { ...request, depth, chargeTo });
    },
    async removeConversation(id) {
      // A log is the record of what agents did, and a delegate does not know every conversation above it.
      refuseAgent(env, "remove a conversation");
      return backend.removeConversation(id);
    },
    async setBudget(request) {
      refuseAgent(env, "change a budget");
      return backend.setBudget(request);
    },
    async addSchedule(request) {
      refuseAgent(env, "add a schedule");
      return backend.addSchedule(request);
    },
    async removeSchedule(name) {
      refuseAgent(env, "remove a schedule");
      return backend.removeSchedule(name);
    },
    async tickSchedules() {
      // It would send other people's messages under a config that the agent chose.
      refuseAgent(env, "send scheduled messages");
      return backend.tickSchedules();
    },
    async adoptTurn(id, request) {
      refuseAgent(env, "adopt a session");
      return backend.adoptTurn(id, request);
    },
    async removeRule(ruleId) {
      refuseAgent(env, "remove a rule");
      return backend.removeRule(ruleId);
    },
    async decide(id, request) {
      if (request.remember) refuseAgent(env, "add a rule");
      await requireMayDecide(env, backend, id);
      return backend.decide(id, request);
    },
    async answer(id, request) {
      // An agent may answer its delegate, as it may send it a message.
      if (callingAgents(env).includes(parseId(id))) refuseAgent(env, "answer a question that is its user's");
      return backend.answer(id, request);
    },
    async wake(id, request) {
      if (request?.acceptResources) await requireMayDecide(env, backend, id);
      return backend.wake(id, request);
    },
    async rewind(id, request) {
      refuseAgent(env, "rewind a conversation");
      return backend.rewind(id, request);
    },
    async land(id, request) {
      refuseAgent(env, "land a conversation's work");
      return backend.land(id, request);
    },
  };
  return { ...backend, ...guards };
}

export function guardEmbedded(backend: EmbeddedBackend, env: Environment): EmbeddedBackend {
  return {
    ...guardBackend(backend, env),
    as: (actor, limits) => guardEmbedded(backend.as(actor, limits), env),
    async importLog(lines, options) {
      // An unfinished turn can bring its own approval with it.
      if (options?.trustPending) refuseAgent(env, "import or copy unfinished turns");
      return backend.importLog(lines, options);
    },
    async *collectGarbage(request) {
      if (request?.olderThanMs !== undefined && !request.dryRun) refuseAgent(env, "remove old conversations");
      yield* backend.collectGarbage(request);
    },
  };
}
