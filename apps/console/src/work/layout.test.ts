import { expect, test } from "vitest";
import { layOut, NODE } from "./layout.ts";

test("a task lies below all that it needs, and no two overlap", () => {
  const needs = { a: [], b: ["a"], c: ["a"], d: ["a", "b", "c"], e: [] };
  const { places, edges, width } = layOut(Object.entries(needs).map(([id, needs]) => ({ id, needs })));
  expect(edges).toHaveLength(5);
  for (const { need, id } of edges)
    expect(places.get(id).y).toBeGreaterThan(places.get(need).y + NODE.height);
  expect(Math.abs(places.get("b").x - places.get("c").x)).toBeGreaterThan(NODE.width);
  expect(places.get("d").x).toBe((width - NODE.width) / 2);
});
