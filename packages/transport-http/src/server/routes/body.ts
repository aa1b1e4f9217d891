import { limits, ThreadkeepError } from "@threadkeep/contract";

function tooLarge(maxBytes: number): ThreadkeepError {
  const [limit, hint] =
    maxBytes < limits.messageBytes
      ? [`${maxBytes} bytes`, "Send only the fields that the route takes."]
      : [`${maxBytes / 2 ** 20} MiB`, "Put large content in a file in the workspace, and name the file."];
  return new ThreadkeepError("too_large", `The request's body is larger than ${limit}.`, { hint });
}

/** A request's JSON; `{}` if it has no body. No more than the limit is ever read. */
export async function readJson(request: Request, maxBytes: number = limits.messageBytes): Promise<unknown> {
  const declared = request.headers.get("content-length");
  if (Number(declared) > maxBytes) throw tooLarge(maxBytes);
  let text: string;
  try {
    const bytes = declared === null ? await readCounting(request, maxBytes) : await request.arrayBuffer();
    text = new TextDecoder("utf-8", { fatal: true }).decode(bytes);
  } catch (error) {
    throw error instanceof ThreadkeepError
      ? error
      : new ThreadkeepError("invalid", "The request's body is cut short, or is not UTF-8.");
  }
  if (text.trim() === "") return {};
  if (nestsTooDeep(text)) {
    throw new ThreadkeepError(
      "too_large",
      `The request's body nests deeper than ${limits.jsonDepth} levels.`,
    );
  }
  try {
    return JSON.parse(text);
  } catch {
    throw new ThreadkeepError("invalid", "The request's body is not JSON.");
  }
}

async function readCounting({ body }: Request, maxBytes: number): Promise<Uint8Array> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  // Cancelling would cut the connection before the refusal is sent.
  for await (const chunk of body?.values({ preventCancel: true }) ?? []) {
    size += chunk.length;
    if (size > maxBytes) throw tooLarge(maxBytes);
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

/** Looks at the text, since parsing millions of brackets would already cost hundreds of megabytes. */
function nestsTooDeep(json: string): boolean {
  let depth = 0;
  let inString = false;
  for (let at = 0; at < json.length; at++) {
    const char = json[at];
    if (char === '"') inString = !inString;
    else if (inString) at += Number(char === "\\");
    else if (char === "]" || char === "}") depth--;
    else if ((char === "[" || char === "{") && ++depth > limits.jsonDepth) return true;
  }
  return false;
}
