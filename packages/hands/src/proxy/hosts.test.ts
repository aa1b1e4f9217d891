import { expect, test } from "vitest";
import { mayTravelInClear } from "./credentials.ts";
import { matchesHost, mayResolveTo, parseTarget } from "./hosts.ts";

const target = (text) => parseTarget(text, 443);

test.each([
  ["example.test", "EXAMPLE.test.", true],
  ["example.test", "example.test:80", true],
  ["example.test", "example.test:22", false],
  ["example.test", "a.example.test", false],
  ["example.test", "example.test.evil.test", false],
  ["*.example.test", "a.b.example.test", true],
  ["*.example.test", "example.test", false],
  ["*.example.test", "badexample.test", false],
  ["*.0.0.1", "127.0.0.1", false],
  ["127.0.0.1:8080", "0x7f.1:8080", true],
  ["127.0.0.1:8080", "127.0.0.1:8081", false],
  ["[::1]:8080", "[0:0::1]:8080", true],
])("the pattern %s and the host %s match: %s", (pattern, host, expected) => {
  expect(matchesHost(pattern, target(host))).toBe(expected);
});

test.each(["", "a@b", "a/b", "a:99999", "a b", "a:1:2"])("%j is no target", (text) => {
  expect(target(text)).toBeUndefined();
});

test.each([
  ["a.example.test", "203.0.113.5", true],
  ["a.example.test", "10.1.2.3", false],
  ["git.example.test", "10.1.2.3", true],
  ["git.example.test", "127.0.0.1", false],
  ["git.example.test", "::ffff:127.0.0.1", false],
  ["git.example.test", "169.254.1.1", false],
  ["localhost", "::1", true],
])("%s may resolve to %s: %s", (host, address, expected) => {
  expect(mayResolveTo(target(host), address, ["*.example.test", "git.example.test", "localhost"])).toBe(
    expected,
  );
});

test("a client cannot make a secret cross a network in the clear", () => {
  const credential = { hosts: ["api.test", "api.test:443", "gateway.test:4000"] };
  const inClear = ["api.test:80", "api.test:443", "gateway.test:4000"].map((host) =>
    mayTravelInClear(credential, target(host)),
  );
  expect(inClear).toEqual([false, false, true]);
});
