// Remembered rules are records of the store and not state of a log, so an import or a fork brings none.

import {
  limits,
  RULE_RECORDS,
  rememberedRuleSchema,
  type Store,
  type StoredRecord,
  ThreadkeepError,
} from "@threadkeep/contract";
import { tryParseJson } from "@threadkeep/internal/text/try-parse-json";
import * as z from "zod";
import { digestOf } from "../core/hashing.ts";
import { updateRecord } from "../log/update-record.ts";

const storedRuleSchema = rememberedRuleSchema.extend({
  conversationId: z.string(),
  nonce: z.string(),
  approvalId: z.string(),
  addedBy: z.string(),
  addedAt: z.string(),
});
export type StoredRule = z.infer<typeof storedRuleSchema>;

const conversationKey = (nonce: string) => `conversation-${digestOf(nonce).slice(0, 32)}`;
const projectKey = (name: string) => `project-${digestOf(name).slice(0, 32)}`;
export const keyOf = ({ project, nonce }: Pick<StoredRule, "project" | "nonce">) =>
  project === undefined ? conversationKey(nonce) : projectKey(project);

/** A record that cannot be read allows nothing, and the next rule replaces it. */
const rulesIn = (record: StoredRecord | undefined): StoredRule[] =>
  z.object({ rules: z.array(storedRuleSchema) }).safeParse(tryParseJson(record?.value)).data?.rules ?? [];

/** The rules of a conversation, and then those of a project. */
export async function readRules(
  store: Store,
  of: { nonce?: string; project?: string },
): Promise<StoredRule[]> {
  const keys = [of.nonce && conversationKey(of.nonce), of.project && projectKey(of.project)];
  const records = await Promise.all(
    keys.map((key) => (key ? store.records.get(RULE_RECORDS, key) : undefined)),
  );
  return records.flatMap(rulesIn);
}

export const readAllRules = async (store: Store) => (await store.records.list(RULE_RECORDS)).flatMap(rulesIn);

/** Changes one record by compare-and-set, and returns the rules that it had. */
export async function changeRules(
  store: Store,
  key: string,
  change: (rules: StoredRule[]) => StoredRule[],
): Promise<StoredRule[]> {
  const before = await updateRecord(store, { kind: RULE_RECORDS, key }, (record) => ({
    rules: change(rulesIn(record)),
  }));
  return rulesIn(before);
}

export function requireRoom(count: number): void {
  if (count <= limits.rememberedRules) return;
  throw new ThreadkeepError(
    "too_large",
    `That would be more than ${limits.rememberedRules} remembered rules.`,
    {
      hint: "Remove some first: threadkeep rules ls, and then threadkeep rules rm RULE",
    },
  );
}

export const removeRulesOf = (store: Store, nonce: string) =>
  store.records.delete(RULE_RECORDS, conversationKey(nonce));
