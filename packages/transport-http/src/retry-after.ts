/** How many milliseconds `Retry-After` asks for, in seconds or by a date. Undefined if it says nothing, or a time that is past. */
export function retryAfterOf(headers: Headers, now: number): number | undefined {
  const value = headers.get("retry-after") ?? "";
  const ms = /^\d+$/.test(value) ? Number(value) * 1000 : Date.parse(value) - now;
  return ms >= 0 ? ms : undefined;
}
