export const NODE = { width: 200, height: 84 };
const GAP = { x: 20, y: 44 };

interface Point {
  x: number;
  y: number;
}

/** Puts each task one row below the lowest that it needs, and near those. Tasks come after what they need. */
export function layOut(tasks: readonly { id: string; needs: readonly string[] }[]) {
  const depths = new Map<string, number>();
  const rows: (typeof tasks)[number][][] = [];
  for (const task of tasks) {
    const depth = 1 + Math.max(-1, ...task.needs.map((id) => depths.get(id) ?? -1));
    depths.set(task.id, depth);
    rows[depth] = [...(rows[depth] ?? []), task];
  }

  const widthOf = (count: number) => count * (NODE.width + GAP.x) - GAP.x;
  const width = widthOf(Math.max(1, ...rows.map((row) => row.length)));
  const places = new Map<string, Point>();
  const pull = (needs: readonly string[]) =>
    needs.reduce((sum, id) => sum + (places.get(id)?.x ?? 0), 0) / (needs.length || 1);
  for (const [depth, row] of rows.entries()) {
    const left = (width - widthOf(row.length)) / 2;
    for (const [at, { id }] of row.toSorted((a, b) => pull(a.needs) - pull(b.needs)).entries())
      places.set(id, { x: left + at * (NODE.width + GAP.x), y: depth * (NODE.height + GAP.y) });
  }

  const edges = tasks.flatMap(({ id, needs }) =>
    needs.flatMap((need) => {
      const [from, to] = [places.get(need), places.get(id)];
      return from && to ? { need, id, path: curve(from, to) } : [];
    }),
  );
  return { places, edges, width, height: Math.max(0, rows.length * (NODE.height + GAP.y) - GAP.y) };
}

/** An edge that skips a row bows out to the side, or it would hide behind the tasks between. */
function curve(from: Point, to: Point): string {
  const [x1, y1, x2, y2] = [from.x + NODE.width / 2, from.y + NODE.height, to.x + NODE.width / 2, to.y];
  const bow = y2 - y1 > GAP.y ? NODE.width * 0.75 : 0;
  return `M${x1} ${y1}C${x1 + bow} ${y1 + GAP.y / 2} ${x2 + bow} ${y2 - GAP.y / 2} ${x2} ${y2}`;
}
