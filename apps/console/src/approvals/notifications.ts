import type { PendingApproval } from "@threadkeep/contract";
import { createCell } from "../cell.ts";
import { navigate } from "../shell/hash-routing.ts";
import { exactText } from "../text/exact.tsx";

/** Undefined in a browser that has no notifications. */
export const permission = createCell<NotificationPermission | undefined>(globalThis.Notification?.permission);

export async function askToNotify(): Promise<void> {
  permission.set(await Notification.requestPermission());
}

export function notify({ conversationId, approvalId, title }: PendingApproval): void {
  if (globalThis.Notification?.permission !== "granted") return;
  try {
    // Every tab gives the same tag, so the browser shows one.
    const notification = new Notification(`Approval needed in ${conversationId}`, {
      body: exactText(title),
      tag: `${conversationId}/${approvalId}`,
    });
    notification.onclick = () => {
      window.focus();
      navigate("/inbox");
    };
  } catch {
    // Browsers on phones let only a service worker notify.
    permission.set(undefined);
  }
}
