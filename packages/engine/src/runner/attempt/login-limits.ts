// A limit belongs to a login. One turn meets it, and the store tells the others, on whichever runner they are.

import { hostname } from "node:os";
import { type ErrorInfo, errorInfoSchema, type Store } from "@threadkeep/contract";
import { tryParseJson } from "@threadkeep/internal/text/try-parse-json";
import * as z from "zod";
import { digestOf } from "../../core/hashing.ts";
import { loginVariablesOf } from "../../sandbox/access.ts";
import type { TurnConfig } from "../session/turn-config.ts";

const KIND = "limits";
/** How long the others wait for the one turn that tries whether a limit is over. */
const TRIAL_MS = 15_000;
/** Nobody still sleeps on a limit that ran out this long ago. */
const STALE_MS = 10 * 60_000;

const limitSchema = z.object({ until: z.number(), error: errorInfoSchema, triedBy: z.string().optional() });

/** Providers limit each model by itself. With no key in a variable, the login is in this user's files. */
function keyOf({ harness: { descriptor }, env, model = "" }: TurnConfig): string {
  const given = loginVariablesOf(descriptor).map((name) => env[name]);
  const hasKey = Object.keys(descriptor.credentials ?? {}).some((name) => env[name]);
  return digestOf([descriptor.id, model, given, hasKey || [hostname(), env.HOME]]).slice(0, 24);
}

export type LoginLimit = ReturnType<typeof loginLimitOf>;

/** It only spares requests, so a store that fails here stops nothing. */
export function loginLimitOf({ records }: Store, config: TurnConfig, conversation: string) {
  const key = keyOf(config);
  let isOnRecord = false;

  async function check(now: number): Promise<{ until: number; error: ErrorInfo } | undefined> {
    const record = await records.get(KIND, key);
    const limit = limitSchema.safeParse(tryParseJson(record?.value)).data;
    isOnRecord = record !== undefined;
    if (!record || !limit || limit.triedBy === conversation || now - limit.until > STALE_MS) return undefined;
    if (limit.until > now) return limit;
    const trial = { ...limit, until: now + TRIAL_MS, triedBy: conversation };
    return (await records.put(KIND, key, JSON.stringify(trial), { ifVersion: record.version }))
      ? undefined
      : trial;
  }

  return {
    /**
     * The login's limit, if it is in force. Once it has run out, one turn gets undefined and tries the
     * provider first.
     */
    check: (now: number) => check(now).catch(() => undefined),
    async met(until: number, error: ErrorInfo): Promise<void> {
      isOnRecord = false;
      await records.put(KIND, key, JSON.stringify({ until, error })).catch(() => {});
    },
    /** The provider has answered. */
    async lifted(): Promise<void> {
      if (!isOnRecord) return;
      isOnRecord = false;
      await records.delete(KIND, key).catch(() => {});
    },
  };
}
