import type { Grant, HttpBackend, Scope } from "@threadkeep/contract";
import { createContext, use } from "react";
import * as z from "zod";
import type { Live } from "../live/live.ts";
import { stored } from "../stored.ts";

export interface Session {
  backend: HttpBackend;
  grant: Grant;
  live: Live;
  can(scope: Scope): boolean;
  signOut(): void;
}

/** The server that served this page. */
export const serverUrl = new URL(".", location.href).href;

export const storedToken = stored("token", z.string());

export const SessionContext = createContext<Session | undefined>(undefined);

export const useSession = () => use(SessionContext) as Session;
