import { unescape as percentDecoded } from "node:querystring";
import type { Environment } from "@threadkeep/contract";

export interface Secret {
  name: string;
  value: string;
}

/** A kind of token that can be told by its look: one of the prefixes, then `body`. */
export interface TokenShape {
  name: string;
  prefixes: string[];
  body: string;
  /** The characters that an unfinished body may hold. */
  alphabet?: string;
}

const KEY_TYPES = ["", "RSA ", "EC ", "DSA ", "OPENSSH ", "ENCRYPTED "];

export const tokenShapes: TokenShape[] = [
  { name: "anthropic-key", prefixes: ["sk-ant-"], body: "[\\w-]{20,}" },
  {
    name: "openai-key",
    prefixes: ["sk-"],
    body: "(?:(?:proj|svcacct|admin|or)-[\\w-]{20,}|[A-Za-z0-9]{32,})",
  },
  {
    name: "github-token",
    prefixes: ["ghp_", "gho_", "ghu_", "ghs_", "ghr_", "github_pat_"],
    body: "\\w{30,}",
  },
  { name: "gitlab-token", prefixes: ["glpat-"], body: "[\\w-]{20,}" },
  { name: "aws-access-key", prefixes: ["AKIA", "ASIA"], body: "[A-Z0-9]{16,}" },
  { name: "google-key", prefixes: ["AIza"], body: "[\\w-]{35,}" },
  { name: "slack-token", prefixes: ["xoxb-", "xoxp-", "xoxa-", "xoxs-", "xapp-"], body: "[\\w-]{20,}" },
  { name: "stripe-key", prefixes: ["sk_live_", "rk_live_"], body: "[A-Za-z0-9]{20,}" },
  { name: "npm-token", prefixes: ["npm_"], body: "[A-Za-z0-9]{36,}" },
  { name: "threadkeep-token", prefixes: ["tk_"], body: "[\\w-]{40,}" },
  { name: "webhook-secret", prefixes: ["whsec_"], body: "[A-Za-z0-9+/=]{32,}", alphabet: "[A-Za-z0-9+/=]" },
  { name: "jwt", prefixes: ["eyJ"], body: "[\\w-]{10,}\\.eyJ[\\w-]{10,}\\.[\\w-]{10,}", alphabet: "[\\w.-]" },
  {
    name: "private-key",
    prefixes: KEY_TYPES.map((type) => `-----BEGIN ${type}PRIVATE KEY-----`),
    // Only whole lines of Base64, so that a mask cannot hide a command from the person who approves it.
    body: "(?:(?:\\r?\\n|\\\\n)[A-Za-z0-9+/=]{60,})+",
    alphabet: "[A-Za-z0-9+/=\\r\\n\\\\]",
  },
];

const SECRET_NAME =
  /(^|_)(API_?KEY|KEY|TOKEN|SECRET|PASS(WORD|WD|PHRASE)?|CREDENTIALS?|AUTH|PAT)(_|$)|PASSWORD$/i;
const ONLY_POINTS_TO_ONE = /_(FILE|PATH|DIR|SOCK|URL|URI|HOST|NAME|TYPE|MODE|METHOD)$|^GIT_CONFIG_KEY_/i;
// A shorter value would turn up in ordinary text.
const MIN_SECRET_CHARS = 8;

/** A tool's result is often JSON, in which quotes, backslashes and line breaks look different. */
const spellingsOf = (value: string) => [...new Set([value, JSON.stringify(value).slice(1, -1)])];

function hasTellingName(name: string, value: string): boolean {
  const isPath = /^(\/[\w.-]+)+\.\w+$/.test(value);
  return SECRET_NAME.test(name) && !ONLY_POINTS_TO_ONE.test(name) && !isPath;
}

/** Wider than what is masked: a value of any length, and any login in an address. */
export function looksLikeSecret(name: string, value: string): boolean {
  if (hasTellingName(name, value)) return !/^(0|1|true|false|)$/i.test(value);
  return (
    /:\/\/[^/\s]*@/.test(value) || (/_PROXY$/i.test(name) && value.includes("@")) || /_HEADERS$/i.test(name)
  );
}

/** The secrets in an environment: values with a telling name, and passwords in addresses. */
export function secretsIn(env: Environment): Secret[] {
  return Object.entries(env)
    .flatMap(([name, raw = ""]) => {
      const value = raw.trim();
      if (hasTellingName(name, value)) return { name, value };
      const password = /^[a-z][\w+.-]*:\/\/[^/@:]*:([^/@]+)@/i.exec(value)?.[1];
      return password
        ? [...new Set([password, percentDecoded(password)])].map((value) => ({ name, value }))
        : [];
    })
    .flatMap(({ name, value }) => spellingsOf(value).map((value) => ({ name, value })))
    .filter(({ value }) => value.length >= MIN_SECRET_CHARS && !/^[\d.]+$/.test(value));
}
