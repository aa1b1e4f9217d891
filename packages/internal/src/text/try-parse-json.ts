/**
 * The value of JSON that someone else may have written. Undefined if it is absent, or is not JSON.
 * @example schema.safeParse(tryParseJson(record?.value)).data
 */
export function tryParseJson(text: string | undefined): unknown {
  try {
    return text === undefined ? undefined : JSON.parse(text);
  } catch {
    return undefined;
  }
}
