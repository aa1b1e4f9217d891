import { ThreadkeepError } from "@threadkeep/contract";

/** A token bucket for each name. Names come from tokens that exist, so there are few. */
export function createRateLimit(perSecond: number): (name: string) => void {
  const burst = perSecond * 2;
  const buckets = new Map<string, { left: number; at: number }>();

  return (name) => {
    const now = performance.now();
    const { left, at } = buckets.get(name) ?? { left: burst, at: now };
    const available = Math.min(burst, left + ((now - at) / 1000) * perSecond);
    if (available < 1) {
      throw new ThreadkeepError("rate_limited", `There were more than ${perSecond} such requests a second.`, {
        hint: "Wait a moment, then try again with the same key.",
      });
    }
    buckets.set(name, { left: available - 1, at: now });
  };
}
