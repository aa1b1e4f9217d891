/** The kind of the records that say how far each target has come, keyed by its name. */
export const WEBHOOK_RECORDS = "webhooks";

/** The kind of the records that hold an {@link ImportedRange}, keyed by conversation. */
export const IMPORT_RECORDS = "imports";

/** The events that an import brought, and that are no news. It is noted only in a store with webhooks. */
export interface ImportedRange {
  after: number;
  through: number;
  /** The newest `at` among them. It tells them from the events of a later log with the same id. */
  at: string;
}
