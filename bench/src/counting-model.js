import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";

const textOf = ({ content }) => (Array.isArray(content) ? content.map(({ text }) => text).join("") : content);

/**
 * A stand-in for an OpenAI-compatible model. To the message "steps N" it gives N replies, all but the
 * last a call of `look`. It counts the calls whose right result came back.
 */
export async function startCountingModel(result) {
  const counts = { calls: 0, results: 0 };
  let left = 0;

  function reply({ messages, tools }) {
    // With no tools, it is asked for a summary.
    if (!tools?.length) return { delta: { content: "Much was looked at." }, finish_reason: "stop" };
    const last = textOf(messages.findLast(({ role }) => role !== "system"));
    if (last === result) counts.results++;
    left = Number(/^steps (\d+)$/.exec(last)?.[1] ?? left) - 1;
    if (left <= 0) return { delta: { content: "Done." }, finish_reason: "stop" };
    const call = { name: "look", arguments: JSON.stringify({ path: `src/${counts.calls}.ts` }) };
    const calls = [{ index: 0, id: `call_${++counts.calls}`, type: "function", function: call }];
    return { delta: { content: "I will look.", tool_calls: calls }, finish_reason: "tool_calls" };
  }

  const server = createServer(async (request, response) => {
    const choices = [{ index: 0, ...reply(await json(request)) }];
    const tokens = Math.ceil(request.headers["content-length"] / 4);
    const usage = { prompt_tokens: tokens, completion_tokens: 10, total_tokens: tokens + 10 };
    response.writeHead(200, { "content-type": "text/event-stream" });
    response.end(`data: ${JSON.stringify({ choices, usage })}\n\ndata: [DONE]\n\n`);
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  return { url: `http://127.0.0.1:${server.address().port}`, counts, close: () => server.close() };
}
