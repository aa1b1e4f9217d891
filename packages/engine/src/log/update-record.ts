import type { Store, StoredRecord } from "@threadkeep/contract";

/**
 * Changes a record by compare-and-set, and returns it as it was. `change` gives the new value, or undefined to
 * write nothing, and is called again if another writer came first.
 */
export async function updateRecord(
  { records }: Store,
  { kind, key }: { kind: string; key: string },
  change: (record: StoredRecord | undefined) => object | undefined,
): Promise<StoredRecord | undefined> {
  for (;;) {
    const record = await records.get(kind, key);
    const value = change(record);
    const ifVersion = record?.version ?? null;
    if (!value || (await records.put(kind, key, JSON.stringify(value), { ifVersion }))) return record;
  }
}
