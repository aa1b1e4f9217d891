import type { ReactNode } from "react";
import { usePageTitle } from "./page-title.ts";

export function Page({
  title,
  actions,
  children,
}: {
  title: string;
  actions?: ReactNode;
  children: ReactNode;
}) {
  usePageTitle(title);
  return (
    <div className="scroller">
      <div className="column stack">
        <header className="page-header">
          <h1>{title}</h1>
          {actions}
        </header>
        {children}
      </div>
    </div>
  );
}
