import { QueryClientProvider } from "@tanstack/react-query";
import { hasCode } from "@threadkeep/contract";
import { signIn } from "@threadkeep/transport-http/client";
import { type ReactNode, useEffect, useState } from "react";
import { useRoute } from "wouter";
import { useCell } from "../cell.ts";
import { navigate } from "../shell/hash-routing.ts";
import { Failure, Loading } from "../ui/states.tsx";
import { type OpenSession, openSession } from "./open-session.ts";
import { SessionContext, serverUrl, storedToken } from "./session.ts";
import { SignInPage } from "./sign-in-page.tsx";

/** Shows its children to whoever is signed in, and the way in to everyone else. */
export function Gate({ children }: { children: ReactNode }) {
  const token = useCell(storedToken);
  const [refusal, setRefusal] = useState<unknown>();
  const redeeming = useSignInLink(setRefusal);
  if (redeeming)
    return (
      <main>
        <Loading />
      </main>
    );
  if (!token) return <SignInPage refusal={refusal} />;
  return (
    <SignedIn key={token} token={token} onRefused={setRefusal}>
      {children}
    </SignedIn>
  );
}

const redeemed = new Set<string>();

function useSignInLink(onRefused: (error: unknown) => void): boolean {
  const code = useRoute("/sign-in/:code")[1]?.code;
  useEffect(() => {
    if (!code || redeemed.has(code)) return;
    redeemed.add(code);
    signIn({ url: serverUrl, code })
      .then(({ token }) => storedToken.set(token), onRefused)
      .finally(() => {
        redeemed.delete(code);
        navigate("/", { replace: true });
      });
  }, [code, onRefused]);
  return code !== undefined;
}

const RETRY_MS = 3000;

function SignedIn(props: { token: string; onRefused(error: unknown): void; children: ReactNode }) {
  const { token, onRefused, children } = props;
  const [session, setSession] = useState<OpenSession>();
  const [error, setError] = useState<unknown>();

  useEffect(() => {
    let close: (() => void) | undefined;
    let gone = false;
    function refuse(error: unknown): void {
      if (gone) return;
      onRefused(error);
      if (storedToken.get() === token) storedToken.set(undefined);
    }
    async function open(): Promise<void> {
      try {
        const opened = await openSession(token, refuse);
        if (gone) return opened.close();
        close = opened.close;
        onRefused(undefined);
        setSession(opened);
      } catch (error) {
        if (hasCode(error, "unauthorized", "invalid")) return refuse(error);
        setError(error);
        setTimeout(() => gone || open(), RETRY_MS);
      }
    }
    open();
    return () => {
      gone = true;
      close?.();
    };
  }, [token, onRefused]);

  if (!session) return <main className="door">{error ? <Failure error={error} /> : <Loading />}</main>;
  return (
    <SessionContext value={session}>
      <QueryClientProvider client={session.queries}>{children}</QueryClientProvider>
    </SessionContext>
  );
}
