import { useEffect, useState } from "react";

const TYPING_PAUSE_MS = 200;

/** A debounced value: it follows the input once typing pauses. */
export function useSettled(typed: string): string {
  const [text, setText] = useState(typed);
  useEffect(() => {
    const timer = setTimeout(setText, TYPING_PAUSE_MS, typed);
    return () => clearTimeout(timer);
  }, [typed]);
  return text;
}
