import { createBackend, createRunner } from "@threadkeep/engine";
import { expectCapabilities } from "@threadkeep/test-fixtures/store-capabilities.ts";
import { tempDir } from "@threadkeep/test-fixtures/temp-dir.ts";
import { backendSuite, createMemoryStore, storeSuite } from "@threadkeep/testkit";
import { describe, test } from "vitest";
import { createFileStore } from "./index.ts";

function newPlace() {
  const dir = tempDir();
  return () => createFileStore({ dir });
}

describe("as a store", () => {
  for (const { name, run } of storeSuite({ create: newPlace })) test(name, run);
});

describe("behind a backend", () => {
  // Runners get a store of their own, so that they and the backend meet only on disk.
  function create(options) {
    const open = newPlace();
    const store = open();
    return { backend: createBackend({ store, ...options }), close: store.close, store: open() };
  }
  for (const { name, run } of backendSuite({ create, createRunner })) test(name, run);
});

test.for([
  ["file", newPlace()],
  ["memory", createMemoryStore],
])("the capability matrix is true of the %s store", ([kind, open]) => expectCapabilities(kind, open));
