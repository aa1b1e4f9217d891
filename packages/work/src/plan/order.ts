import { ThreadkeepError } from "@threadkeep/contract";
import { closest } from "@threadkeep/internal/text/closest";
import type { SourceTask } from "../sources/source.ts";

/** Each task after those that it needs, and otherwise as written. */
export function orderTasks(tasks: SourceTask[]): SourceTask[] {
  const byId = indexById(tasks);
  const ordered = new Set<SourceTask>();
  const entered = new Set<SourceTask>();
  for (const start of tasks) {
    // A stack of our own, since a long chain would overflow the call stack.
    const trail = [{ task: start, next: 0 }];
    for (let step = trail.at(-1); step; step = trail.at(-1)) {
      const { task } = step;
      entered.add(task);
      const id = task.needs[step.next++];
      if (id === undefined) {
        ordered.add(task);
        trail.pop();
        continue;
      }
      const needed = byId.get(id);
      if (!needed) throw unknownNeed(task, id, [...byId.keys()]);
      if (ordered.has(needed)) continue;
      if (entered.has(needed)) {
        const ids = trail.map((each) => each.task.id);
        throw cycle(task, id, ids.slice(ids.indexOf(id)));
      }
      trail.push({ task: needed, next: 0 });
    }
  }
  return [...ordered];
}

function indexById(tasks: SourceTask[]): Map<string, SourceTask> {
  const byId = new Map<string, SourceTask>();
  for (const task of tasks) {
    const first = byId.get(task.id);
    if (first) {
      throw new ThreadkeepError("invalid", `${task.placeOf("id")}: the id "${task.id}" is used twice.`, {
        hint: `Rename one. The first is at ${first.placeOf("id")}.`,
      });
    }
    byId.set(task.id, task);
  }
  return byId;
}

function unknownNeed(task: SourceTask, id: string, ids: string[]): ThreadkeepError {
  const others = ids.filter((other) => other !== task.id);
  const meant = closest(id, others);
  return new ThreadkeepError(
    "invalid",
    `${task.placeOf("needs", id)}: "${task.id}" needs "${id}", which is not a task.`,
    { hint: meant ? `Did you mean "${meant}"?` : `A task of an earlier run is written RUN/${id}.` },
  );
}

function cycle(task: SourceTask, id: string, ids: string[]): ThreadkeepError {
  const shown = ids.length > 8 ? [...ids.slice(0, 4), `${ids.length - 6} more`, ...ids.slice(-2)] : ids;
  return new ThreadkeepError(
    "invalid",
    `${task.placeOf("needs", id)}: these tasks form a cycle: ${[...shown, id].join(" → ")}.`,
    { hint: `Remove one of the needs, such as "${id}" from "${task.id}".` },
  );
}
