import { useEffect, useState } from "react";

/** The time, fresh to within `everyMs`. */
export function useNow(everyMs: number): number {
  const [now, setNow] = useState(Date.now);
  useEffect(() => {
    const timer = setInterval(() => setNow(Date.now()), everyMs);
    return () => clearInterval(timer);
  }, [everyMs]);
  return now;
}

const UNITS = [
  ["d", 86_400_000],
  ["h", 3_600_000],
  ["min", 60_000],
  ["s", 1000],
] as const;

export function formatDuration(ms: number): string {
  const [unit, size] = UNITS.find(([, size]) => ms >= size) ?? ["ms", 1];
  const amount = Math.max(ms, 0) / size;
  return `${amount < 10 ? Number(amount.toFixed(1)) : Math.round(amount)} ${unit}`;
}

const exact = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "medium" });

export function formatTime(at: string): string {
  const time = Date.parse(at);
  return Number.isNaN(time) ? at : exact.format(time);
}

export function Ago({ at }: { at: string }) {
  const ms = useNow(30_000) - Date.parse(at);
  const [unit, size] = UNITS.find(([, size]) => ms >= size) ?? ["s", 1];
  return (
    <time dateTime={at} title={formatTime(at)}>
      {unit === "s" ? "just now" : `${Math.floor(ms / size)} ${unit} ago`}
    </time>
  );
}
