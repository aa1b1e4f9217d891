import { execFileSync } from "node:child_process";

const IDENTITY = ["-c", "user.name=Tester", "-c", "user.email=tester@example.com"];

/** Runs git as someone with a name, which the code under test is not given. */
export function git(cwd: string, ...args: string[]): string {
  return execFileSync("git", [...IDENTITY, ...args], { cwd, encoding: "utf8", stdio: "pipe" }).trim();
}

export function gitIn(cwd: string): (...args: string[]) => string {
  return (...args) => git(cwd, ...args);
}
