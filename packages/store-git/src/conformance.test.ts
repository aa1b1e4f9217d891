import { createBackend, createRunner } from "@threadkeep/engine";
import { expectCapabilities } from "@threadkeep/test-fixtures/store-capabilities.ts";
import { backendSuite, storeSuite } from "@threadkeep/testkit";
import { describe, test } from "vitest";
import { newRepository } from "../test/repositories.ts";
import { createGitStore } from "./index.ts";

const places = {
  git() {
    const repository = newRepository();
    return () => createGitStore({ repository, pollMs: 50 });
  },
  /** Each store has a repository of its own, so that they meet only at the remote. */
  "git-remote"() {
    const remote = newRepository("--bare");
    return () => createGitStore({ repository: newRepository(), remote, paceMs: 50, pollMs: 200 });
  },
};

describe.each(Object.entries(places))("%s", (kind, newPlace) => {
  describe("as a store", () => {
    for (const { name, run } of storeSuite({ create: newPlace })) test(name, run);
  });

  describe("behind a backend", { timeout: 120_000 }, () => {
    function create(options) {
      const open = newPlace();
      const store = open();
      return { backend: createBackend({ store, ...options }), close: store.close, store: open() };
    }
    for (const { name, run } of backendSuite({ create, createRunner })) test(name, run);
  });

  test("the capability matrix is true of it", () => expectCapabilities(kind, newPlace()));
});
