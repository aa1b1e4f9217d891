import { useEffect } from "react";
import { createCell } from "../cell.ts";

export const pageTitle = createCell("");

export function usePageTitle(title: string): void {
  useEffect(() => {
    pageTitle.set(title);
    return () => pageTitle.set("");
  }, [title]);
}
