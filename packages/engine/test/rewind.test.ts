import { existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { createBackend, openSavedWork } from "../src/index.ts";
import { COMMIT, GIT, project, read, sh, stateOf } from "./project.ts";

/** Every file's name, kind, mode and bytes. */
const snapshot = (dir) =>
  sh(
    dir,
    "find . -name .git -prune -o -name .threadkeep -prune -o -type l -printf '%p -> %l\\n' -o -type f -printf '%p %m ' -exec sh -c 'cksum < \"$0\"' {} \\; | sort | cat -v",
  );

const BY_SHELL = `sed -i s/a/A/ a; mv b moved; rm gone notes; chmod +x older; ln -s a link; rm lines; mkdir lines; echo x > lines/x; : > empty; printf '\\0\\1' > "$(printf 'caf\\351')"`;

test("whatever a shell does goes back and forward again, and the agent is told", async () => {
  const { clone, run, at, briefing } = project();
  const dir = clone();
  sh(dir, "echo mine > notes; chmod 600 notes");
  const start = snapshot(dir);
  await run(dir, BY_SHELL);
  const end = snapshot(dir);

  const dry = await at(dir).rewind("c", { dryRun: true });
  expect([snapshot(dir), dry.commands]).toEqual([end, [BY_SHELL]]);
  const { undo, files } = await at(dir).rewind("c");
  expect([snapshot(dir), files]).toEqual([start, dry.files]);
  expect((await at(dir).diff("c")).patch).toBe("");
  await at(dir).rewind("c", { to: undo });
  expect(snapshot(dir)).toBe(end);
  await run(dir, "true");
  expect(briefing()).toContain("The user has rewound files");
});

test("the diff is a patch that git applies, whatever the files hold", async () => {
  const { clone, run, backend } = project();
  const dir = clone();
  await run(
    dir,
    `touch notes; ${BY_SHELL}; printf 'no end' > 'a b'; printf 'x\\r\\n' > '"é"'; rm older; ln -s a older`,
  );
  const other = clone();
  writeFileSync(join(other, ".git/patch"), (await backend.diff("c")).patch);
  sh(other, "git apply .git/patch 2>/dev/null");
  expect(snapshot(other)).toBe(snapshot(dir));
});

test("a diff holds nothing of the user's, and can be cut to a turn or a range", async () => {
  const { clone, run, backend, checkpoints } = project();
  const dir = clone();
  await run(dir, "sed -i 1s/.*/first/ lines");
  sh(dir, "sed -i 10s/.*/user/ lines");
  await run(dir, "sed -i 20s/.*/second/ lines");
  const added = async (query) => (await backend.diff("c", query)).patch.match(/^\+\w+/gm);
  const [{ seq }] = await checkpoints();
  expect(await Promise.all([{}, { turnId: "t2" }, { to: seq }, { from: seq }].map(added))).toEqual([
    ["+first", "+second"],
    ["+second"],
    ["+first"],
    ["+second"],
  ]);
  expect(await backend.diff("c", { stat: true })).toEqual({
    files: [{ path: "lines", change: "modified", added: 2, removed: 2 }],
    withheld: [],
    unnamed: 0,
  });
});

test("a rewind leaves the work of the user and of another conversation", async () => {
  const { clone, run, at } = project();
  const dir = clone();
  await run(dir, "sed -i 1s/.*/first/ lines; mkdir data; echo made > data/made");
  await run(dir, "echo other > b", { runner: { id: "d" } });
  sh(dir, "echo mine > notes; sed -i 10s/.*/user/ lines; echo data/ >> .gitignore; echo rows > data/rows");
  await run(dir, "sed -i 20s/.*/second/ lines");
  sh(dir, "sed -i 15s/.*/later/ lines");
  await at(dir).rewind("c", { to: 0 });
  expect(sh(dir, "grep '[a-z]' lines; cat b notes; ls data")).toBe("user\nlater\nother\nmine\nrows");
});

test("a conflict names its paths and changes nothing, and passes once it is settled", async () => {
  const { clone, run, at, types } = project();
  const dir = clone();
  await run(dir, "echo agent > a; echo agent > b");
  sh(dir, "echo user > a");
  await run(dir, "true");
  const before = [snapshot(dir), await types()];
  await expect(at(dir).rewind("c", { to: 0 })).rejects.toMatchObject({
    code: "conflict",
    message: expect.stringContaining("to: a."),
  });
  expect([snapshot(dir), await types()]).toEqual(before);
  sh(dir, "echo agent > a");
  await at(dir).rewind("c", { to: 0 });
  expect(stateOf(dir).status).toBe("");
});

test("a rewind moves no branch and no index, names commits, and refuses during a rebase", async () => {
  const { clone, run, at } = project();
  const dir = clone();
  await run(dir, `echo agent > a; ${COMMIT} -am agent`);
  const commit = sh(dir, "git rev-parse HEAD");
  sh(dir, `echo user > b; ${COMMIT} -am user; ${GIT} rebase -q --exec false HEAD~ || true`);
  await expect(at(dir).rewind("c")).rejects.toThrow(/middle of a rebase/);
  sh(dir, "git rebase --abort; echo half >> lines; git add lines; echo rest >> lines");
  const look = () => sh(dir, "git rev-parse HEAD; cksum .git/index");
  const before = look();
  expect((await at(dir).rewind("c")).commits).toEqual([commit]);
  expect([look(), read(dir, "a"), read(dir, "b")]).toEqual([before, "a\n", "user\n"]);
});

test("the talk goes back and forward, with or without the files", async () => {
  const { clone, run, at, briefing } = project();
  const dir = clone();
  await run(dir, "echo one > a");
  await run(dir, "echo two > a");
  const { undo, turnsRemoved } = await at(dir).rewind("c", { only: "talk" });
  await run(dir, "true");
  expect([turnsRemoved, read(dir, "a"), briefing().match(/echo \w+/g)]).toEqual([
    ["t2"],
    "two\n",
    ["echo one", "echo one"],
  ]);

  expect(await at(dir).rewind("c", { to: undo })).toMatchObject({
    turnsRemoved: ["t3"],
    turnsRestored: ["t2"],
  });
  expect(await at(dir).rewind("c", { only: "files" })).toMatchObject({ turnsRemoved: [] });
  await run(dir, "true");
  expect([read(dir, "a"), briefing()]).toEqual(["one\n", expect.stringContaining("echo two")]);
});

test("each rewind takes back one more turn, and none while a turn is unfinished", async () => {
  const { clone, run, at, backend } = project();
  const dir = clone();
  for (const text of ["one", "two"]) await run(dir, `echo ${text} > a`);
  await run(dir, "echo three > a # ask");
  await expect(at(dir).rewind("c")).rejects.toThrow(/unfinished turn/);
  await backend.cancel("c");
  for (const text of ["two", "one", "a"]) {
    await at(dir).rewind("c");
    expect(read(dir, "a")).toBe(`${text}\n`);
  }
  await expect(at(dir).rewind("c")).rejects.toThrow(/no recent turn/);
});

test("a rewind away from the workspace reaches it at its next turn", async () => {
  const { clone, run, at } = project();
  const dir = clone();
  await run(dir, "echo new > c; sed -i 1s/.*/agent/ lines");
  sh(dir, "sed -i 20s/.*/user/ lines");
  const elsewhere = clone();
  expect(await at(elsewhere).rewind("c")).toMatchObject({ applied: false, files: [{}, {}] });
  expect(stateOf(elsewhere).status).toBe("");
  await run(dir, "true");
  expect([existsSync(join(dir, "c")), sh(dir, "grep '[a-z]' lines")]).toEqual([false, "user"]);
});

test("a rewind that is cut short after its append is finished by the same call", async () => {
  const { clone, run, at, store } = project();
  const dir = clone();
  sh(dir, "echo mine > notes");
  await run(dir, "echo one > a");
  await run(dir, "echo two > a; rm notes");
  const append = (...args) => store.append(...args).then(() => Promise.reject(new Error("killed")));
  await expect(createBackend({ store: { ...store, append } }).rewind("c")).rejects.toThrow("killed");
  expect(read(dir, "a")).toBe("two\n");
  expect(await at(dir).rewind("c")).toMatchObject({ turnsRemoved: ["t2"] });
  expect(sh(dir, "cat a notes")).toBe("one\nmine");
});

test("a backend that is served names none of the user's untracked files", async () => {
  const { clone, run, backend } = project();
  const dir = clone();
  sh(dir, "echo mine > my-notes");
  await run(dir, "rm my-*");
  const answers = [await backend.listCheckpoints("c"), await backend.diff("c"), await backend.rewind("c")];
  expect([JSON.stringify(answers).includes("my-notes"), answers[2].unnamed, read(dir, "my-notes")]).toEqual([
    false,
    1,
    "mine\n",
  ]);
});

test("a fork with a work tree has the files of its moment, in the middle of the first turn too", async () => {
  const { clone, run, backend, checkpoints, store } = project();
  const dir = clone();
  await run(dir, [`echo one > a; ${COMMIT} -am one`, "echo two > b", "echo three > a"]);
  await backend.fork("c", { id: "f", at: (await checkpoints())[1].seq, worktree: true });
  await backend.removeConversation("c");
  await (await openSavedWork({ store, id: "f", dir, worktree: true })).restore();
  const own = join(dir, ".threadkeep/worktrees/f");
  expect(sh(own, "cat a b; git log -1 --format=%s")).toBe("one\ntwo\none");
  await run(dir, "echo fork >> b", { runner: { id: "f" } });
  expect([read(own, "b"), read(dir, "b")]).toEqual(["two\nfork\n", "two\n"]);
  await backend.verify("f");
});

test("a fork of a conversation in a work tree gets that work, and a plain fork leaves the checkout as it is", async () => {
  const { clone, run, backend } = project();
  const dir = clone();
  await run(dir, "echo one > a", { worktree: true });
  await backend.fork("c", { id: "f" });
  await run(dir, "true", { runner: { id: "f" } });
  expect(read(dir, ".threadkeep/worktrees/f/a")).toBe("one\n");

  const { lastSeq: at } = await run(dir, "echo one > b", { runner: { id: "d" } });
  await run(dir, "echo two > b", { runner: { id: "d" } });
  await backend.fork("d", { id: "e", at });
  expect(await run(dir, "true", { runner: { id: "e" } })).toMatchObject({ outcome: "done" });
  expect(read(dir, "b")).toBe("two\n");
});

test.each([
  ["stashes and cleans", `${GIT} stash -q; git clean -qfd`, "notes"],
  ["resets to another commit", "git fetch -q; git reset -q --hard origin/main", "a"],
])("what the user had comes back after the agent %s", async (_, script, path) => {
  const { clone, run, at, push } = project();
  const dir = clone();
  sh(dir, "echo mine > a; echo mine > notes");
  push("echo theirs > a");
  await run(dir, script);
  await at(dir).rewind("c");
  expect(read(dir, path)).toBe("mine\n");
});

test("an ignored file that the agent moved is not deleted by a rewind", async () => {
  const { clone, run, at } = project();
  const dir = clone();
  sh(dir, "echo mine > my.log; touch -d @1000 my.log");
  await run(dir, "true");
  await run(dir, "mv my.log moved; echo agent > a");
  await at(dir).rewind("c");
  expect(sh(dir, "cat moved a")).toBe("mine\na");
});

test("a file that is saved while a rewind is being written keeps that change", async () => {
  const { clone, run, store } = project();
  const dir = clone();
  await run(dir, "sed -i 1s/.*/agent/ lines");
  function append(...args) {
    sh(dir, "sed -i 20s/.*/user/ lines");
    return store.append(...args);
  }
  await createBackend({ store: { ...store, append } }).rewind("c");
  expect(sh(dir, "grep '[a-z]' lines")).toBe("user");
});

test.for([
  ["a new turn", ({ run }, dir) => run(dir, "echo third > a"), "third\n"],
  ["another rewind", ({ at }, dir) => at(dir).rewind("c"), "first\n"],
])("a rewind that waits for the lease is refused after %s", async ([, meanwhile, left]) => {
  const scene = project();
  const dir = scene.clone();
  await scene.run(dir, "echo first > a");
  await scene.run(dir, "echo second > a");
  const isLeased = () => meanwhile(scene, dir).then(() => false);
  const waiting = createBackend({ store: { ...scene.store, isLeased } });
  await expect(waiting.rewind("c")).rejects.toMatchObject({ code: "busy" });
  expect(read(dir, "a")).toBe(left);
});
