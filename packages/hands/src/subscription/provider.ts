/** What a token endpoint answers to a refresh. */
export interface TokenResponse {
  access_token: string;
  refresh_token?: string;
  id_token?: string;
  expires_in?: number;
}

/** A login as its agent has stored it. */
export interface StoredLogin {
  accessToken: string;
  refreshToken?: string;
  expiresAt: number;
  /** What a refresh sends besides the grant's type and the token. */
  refreshFields: Record<string, string>;
  /** The whole file after a refresh. It keeps all that we do not know. */
  renewed(grant: TokenResponse, now: number): object;
  /** What makes the agent inside believe that it is logged in. Paths are relative to HOME. */
  standIn(placeholder: string, now: number): { env?: Record<string, string>; files?: Record<string, string> };
}

/** How one agent keeps and uses a subscription's login. */
export interface Provider {
  name: string;
  file: string;
  /** The files of `standIn`, which are removed once the user has logged out. */
  standInFiles: string[];
  hosts: string[];
  /** The token goes with no other request. Elsewhere it could read the user's chats, or make an API key. */
  paths: RegExp;
  tokenUrl: string;
  /** The directories that exist while someone refreshes, in the order in which they are made. */
  locks(directory: string): string[];
  hint: string;
  /** Undefined if the file holds no subscription. */
  parse(file: unknown): StoredLogin | undefined;
}
