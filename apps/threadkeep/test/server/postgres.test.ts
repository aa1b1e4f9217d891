import { freePort, lacks, startPostgres } from "@threadkeep/test-fixtures/postgres.js";
import { expect, onTestFinished, test } from "vitest";
import { allowedShell, newProject, shell } from "../project.ts";

const PASSWORD = "correct-horse";

test.skipIf(lacks("initdb"))(
  "a store's password is in no hint, and is masked in an agent's output",
  async () => {
    const postgres = await startPostgres();
    onTestFinished(postgres.close);
    const plain = postgres.urlOf("postgres");
    const store = ["--store", plain.replace("@", `:${PASSWORD}@`)];
    const tk = newProject();
    tk.write("notes", `${PASSWORD}\n`);
    expect((await tk.run(["run", ...store, ...allowedShell, "cat notes"])).stdout).toMatch(
      /^\[secret:\w+\]\n$/,
    );
    const parked = await tk.run(["run", ...store, ...shell, "true"]);
    expect(parked).toMatchObject({ code: 3, stderr: expect.stringContaining(plain) });
    expect(parked.stderr).not.toContain(PASSWORD);
  },
);

test("serve does not start on a database that is down, and no error holds the password", async () => {
  const url = `postgres://me:${PASSWORD}@127.0.0.1:${await freePort()}/db`;
  const tk = newProject();
  const down = await tk.run(["serve", "--port", "0", "--store", url]);
  const misspelt = await tk.run(["ls", `--stor=${url}`]);
  expect([down.code, down.stdout, misspelt.code]).toEqual([75, "", 2]);
  expect(down.stderr + misspelt.stderr).not.toContain(PASSWORD);
});
