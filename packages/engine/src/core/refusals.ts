import { ThreadkeepError } from "@threadkeep/contract";
import { type State, turnNumberOf } from "./state.ts";

export function notFound(id: string): ThreadkeepError {
  return new ThreadkeepError("not_found", `There is no conversation "${id}".`, {
    hint: "See what this store holds: threadkeep ls",
  });
}

export function incompleteFork({ id, parent }: State): ThreadkeepError {
  return new ThreadkeepError("not_ready", `The fork "${id}" does not have all of its history yet.`, {
    hint: `If it was interrupted, run the same fork again: threadkeep fork ${parent?.conversationId} ${id}`,
  });
}

export function unsupportedLog({ id, unsupported }: State): ThreadkeepError {
  return new ThreadkeepError(
    "unsupported",
    `Conversation "${id}" holds ${unsupported}, from a newer Threadkeep.`,
    {
      hint: "Upgrade Threadkeep to write to it. It can still be read.",
    },
  );
}

export function closed({ id }: State): ThreadkeepError {
  return new ThreadkeepError("closed", `Conversation "${id}" is closed.`, {
    hint: `Go on in a fork: threadkeep fork ${id} NEW`,
  });
}

export function damaged(id: string, seq: number, place: string, problem: string): ThreadkeepError {
  return new ThreadkeepError("corrupt", `Conversation "${id}" is damaged at ${place}: ${problem}.`, {
    hint: `Restore it from a copy, or salvage the turns before the damage: threadkeep fork ${id} NEW`,
    details: { seq },
  });
}

export function hasUnfinishedTurn({ id }: State): ThreadkeepError {
  return new ThreadkeepError("not_ready", `"${id}" has an unfinished turn.`, {
    hint: `Let it finish, or end it first: threadkeep cancel ${id} --all`,
  });
}

/** Throws unless the conversation has had this turn, finished or not. */
export function requireTurn(state: State, turnId: string): void {
  const number = turnNumberOf(turnId);
  if (number >= 1 && number <= state.turnCount) return;
  throw new ThreadkeepError(
    "not_found",
    `Conversation "${state.id}" has no turn ${JSON.stringify(turnId)}.`,
    {
      hint: `See its turns: threadkeep show ${state.id}`,
    },
  );
}
