export type Path = readonly PropertyKey[];

/** A parsed file that still knows where its values stand. */
export interface Document {
  value: unknown;
  /** The line of the key or item at `path`, or of the nearest one above it. */
  lineOf(path: Path): number;
}
