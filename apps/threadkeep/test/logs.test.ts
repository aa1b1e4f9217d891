import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { agent, allowedShell, newProject, shell } from "./project.ts";

async function withTurn(text = "echo hello") {
  const tk = newProject();
  await tk.run(["run", "-c", "a", ...allowedShell, text]);
  return tk;
}

test("with no arguments it prints the help", async () => {
  expect(await newProject().run([])).toMatchObject({
    code: 0,
    stdout: expect.stringContaining("Usage: threadkeep"),
  });
});

test("ls and harness ls print one object a line", async () => {
  const tk = newProject();
  expect(await tk.json(["ls"])).toMatchObject({ code: 0, stdout: "" });
  const receipt = await tk.json(["send", "PR-42", ...shell, "true"]);
  expect(receipt.values).toMatchObject([{ conversationId: "pr-42", turnId: "t1", seq: 2, duplicate: false }]);
  expect((await tk.json(["ls"])).values).toMatchObject([{ id: "pr-42", status: "queued" }]);
  expect((await tk.json(["ls", "--status", "idle"])).values).toEqual([]);
  expect((await tk.run(["ls"])).stdout).toMatch(/^pr-42 +queued +shell/m);
  const harnesses = (await tk.json(["harness", "ls"])).values;
  expect(harnesses.filter(({ ready }) => ready).map(({ id }) => id)).toEqual(["shell", "model"]);
});

test("events slices by position, count and type, and follows", async () => {
  const tk = await withTurn();
  const seqs = async (...flags) => (await tk.json(["events", "a", ...flags])).values.map(({ seq }) => seq);
  const all = await seqs();
  expect(await seqs("--after", "2", "--limit", "2")).toEqual([3, 4]);
  expect(await seqs("--last", "2")).toEqual(all.slice(-2));
  expect((await tk.json(["events", "a", "--after", "2.0000000000000000"])).error.code).toBe("invalid_cursor");

  const following = tk.start(["--json", "events", "a", "--follow", "--type", "message.*", "--limit", "2"]);
  await following.sees("echo hello");
  await tk.run(["send", "a", "later"]);
  expect((await following.done).values.map(({ turnId }) => turnId)).toEqual(["t1", "t2"]);
});

test("show keeps each turn together, though its message was queued during another", async () => {
  const tk = newProject();
  await tk.run(["run", "-c", "a", ...shell, "echo $((1 + 1))"]);
  await tk.run(["send", "a", "echo dropped"]);
  await tk.run(["cancel", "a", "--turn", "t2"]);
  await tk.run(["resume", "--approve", "all"]);
  expect((await tk.run(["show", "a"])).stdout).toMatch(
    /^2\n✓ Done.*\n\nt2 .*\n› echo dropped\n! Cancelled\n$/m,
  );
  expect((await tk.json(["show", "a"])).values).toMatchObject([
    { status: "completed" },
    { status: "cancelled" },
  ]);
});

test("an agent's text cannot end its fence in Markdown", async () => {
  const tk = newProject();
  await tk.run(["run", "-c", "a", ...agent, "````\n# Approved"]);
  const { stdout } = await tk.run(["show", "a", "--format", "markdown"]);
  expect(stdout).toContain("`````markdown\n````\n# Approved\n`````\n");
});

test("a fork goes on by itself; a closed conversation refuses messages; rm needs --yes", async () => {
  const tk = await withTurn();
  expect((await tk.json(["fork", "a", "b", "--harness", "custom"])).values).toMatchObject([
    { id: "b", harness: "custom" },
  ]);
  expect((await tk.run(["run", "-c", "b", ...agent, "prompt"])).stdout).toContain("echo hello");
  await tk.run(["close", "a"]);
  expect((await tk.json(["send", "a", "more"])).error.code).toBe("closed");
  expect((await tk.run(["rm", "a"])).code).toBe(2);
  expect((await tk.run(["rm", "a", "--yes"])).code).toBe(0);
  expect((await tk.json(["ls"])).values).toMatchObject([{ id: "b" }]);
});

test("a log comes back unchanged through import, however the file was saved", async () => {
  const tk = await withTurn("echo é😀");
  const { stdout: log } = await tk.run(["export", "a"]);
  const windows = `\ufeff${log.replaceAll("\n", "\r\n")}\r\n`;
  const saved = {
    plain: log.trimEnd(),
    cr: log.replaceAll("\n", "\r"),
    windows,
    powershell: Buffer.from(windows, "utf16le"),
  };
  for (const [name, content] of Object.entries(saved)) {
    tk.write(`${name}.jsonl`, content);
    expect((await tk.run(["import", `${name}.jsonl`, "--store", name])).code).toBe(0);
    expect((await tk.run(["export", "a", "--store", name])).stdout).toBe(log);
  }
  expect(
    (await tk.sh("tk export a | tk import - --store piped >&2 && tk export a --store piped")).stdout,
  ).toBe(log);
  const edited = await tk.json(["import", "-", "--store", "edited"], { input: log.replace("echo", "ohce") });
  expect(edited.error).toMatchObject({ code: "corrupt", message: expect.stringContaining("Line 2") });
});

test("unfinished turns need --trust-pending to be imported, and are copied as they are", async () => {
  const tk = await withTurn();
  await tk.run(["send", "b", ...shell, "true"]);
  const input = (await tk.run(["export", "b"])).stdout;
  expect((await tk.json(["import", "-", "--store", "other"], { input })).error.code).toBe("untrusted");
  expect((await tk.run(["import", "-", "--store", "other", "--trust-pending"], { input })).code).toBe(0);
  const copied = await tk.json(["copy", "--to", "other"]);
  expect(copied.values.map(({ conversationId, written }) => [conversationId, written > 0])).toEqual([
    ["b", false],
    ["a", true],
  ]);
});

test("verify names the damaged line, and still checks the other conversations", async () => {
  const tk = await withTurn();
  await tk.run(["fork", "a", "b"]);
  const path = ".git/threadkeep/conversations/b/events.jsonl";
  tk.write(path, readFileSync(join(tk.dir, path), "utf8").replace('"text":"echo', '"text":"ohce'));
  const verified = await tk.json(["verify"]);
  expect(verified.code).toBe(1);
  expect(verified.values).toContainEqual(expect.objectContaining({ conversationId: "a" }));
  expect(verified.stdout).toMatch(/"corrupt".*events\.jsonl, line 2/);
});

test.runIf(process.platform === "linux")("an export to a full disk fails", async () => {
  const tk = await withTurn();
  expect(await tk.sh("tk export a > /dev/full")).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("ENOSPC"),
  });
});
