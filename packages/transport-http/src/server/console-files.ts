import { hash } from "node:crypto";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { gzip } from "node:zlib";
import { ThreadkeepError } from "@threadkeep/contract";
import { getMimeType } from "hono/utils/mime";

const POLICY = [
  "default-src 'none'",
  "script-src 'self'",
  "style-src 'self'",
  "img-src 'self' data:",
  "connect-src 'self'",
  "manifest-src 'self'",
  "worker-src 'self'",
  "base-uri 'none'",
  "form-action 'none'",
  "frame-ancestors 'none'",
].join("; ");

const COMPRESSIBLE = /^text\/|json|xml/;

/** Answers a request for one file, on top of the headers that every answer has. */
type ServeFile = (request: Request, headers: Record<string, string>) => Promise<Response>;

/**
 * The console's files by their paths in a URL. All are read now: no request names a path on the disk,
 * and an upgrade under a running server changes nothing.
 */
export function readConsoleFiles(dir: string | undefined): Map<string, ServeFile> {
  const files = new Map<string, ServeFile>();
  try {
    if (dir) for (const path of pathsIn(dir)) files.set(path, prepare(path, readFileSync(join(dir, path))));
  } catch (cause) {
    const { code } = cause as NodeJS.ErrnoException;
    throw new ThreadkeepError("not_ready", `The console's files in ${dir} cannot be read: ${code}.`, {
      hint: "Build or install Threadkeep again.",
      cause,
    });
  }
  return files.set("/", files.get("/index.html") ?? sayNoConsole);
}

/** Links are not followed, and hidden files are left out. */
function* pathsIn(dir: string, under = ""): Generator<string> {
  for (const entry of readdirSync(join(dir, under), { withFileTypes: true })) {
    if (entry.name.startsWith(".")) continue;
    if (entry.isDirectory()) yield* pathsIn(dir, `${under}/${entry.name}`);
    else if (entry.isFile()) yield `${under}/${entry.name}`;
  }
}

function prepare(path: string, bytes: Buffer): ServeFile {
  const type = getMimeType(path) ?? "application/octet-stream";
  const etag = `W/"${hash("sha256", bytes).slice(0, 16)}"`;
  const own = {
    "content-type": type,
    // The name of an asset holds the hash of its content.
    "cache-control": path.startsWith("/assets/") ? "public, max-age=31536000, immutable" : "no-cache",
    "content-security-policy": POLICY,
    "referrer-policy": "no-referrer",
    vary: "accept-encoding, origin",
    etag,
  };
  let compressed: Promise<Buffer> | undefined;

  return async (request, common) => {
    const headers = { ...common, ...own };
    if (request.headers.get("if-none-match")?.includes(etag))
      return new Response(null, { status: 304, headers });
    if (!COMPRESSIBLE.test(type) || !takesGzip(request)) return new Response(bytes as BodyInit, { headers });
    compressed ??= promisify(gzip)(bytes, { level: 9 });
    return new Response((await compressed) as BodyInit, {
      headers: { ...headers, "content-encoding": "gzip" },
    });
  };
}

const takesGzip = ({ headers }: Request) =>
  /\bgzip\b(?!\s*;\s*q=0(\.0*)?\s*(,|$))/i.test(headers.get("accept-encoding") ?? "");

async function sayNoConsole(): Promise<never> {
  throw new ThreadkeepError("not_found", "This server has the API, but no console.", {
    hint: "The package `threadkeep` includes the console. The routes are in /v1/openapi.json.",
  });
}
