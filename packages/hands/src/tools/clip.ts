export interface Clip {
  add(chunk: Buffer | string): void;
  text(): string;
}

/** Keeps the head and tail of any amount of output. It runs in the executor, so it uses nothing from outside itself. */
export function createClip(maxBytes: number): Clip {
  const head: Buffer[] = [];
  const tail: Buffer[] = [];
  const tailRoom = Math.floor(maxBytes / 2);
  let headRoom = maxBytes - tailRoom;
  let tailBytes = 0;
  let total = 0;
  return {
    add(given) {
      const chunk = typeof given === "string" ? Buffer.from(given) : given;
      const taken = Math.min(headRoom, chunk.length);
      total += chunk.length;
      headRoom -= taken;
      if (taken > 0) head.push(chunk.subarray(0, taken));
      if (taken === chunk.length) return;
      tail.push(chunk.subarray(taken));
      tailBytes += chunk.length - taken;
      while (tail[0] && tailBytes - tail[0].length >= tailRoom) tailBytes -= tail.shift()?.length ?? 0;
    },
    text() {
      if (total <= maxBytes) return Buffer.concat([...head, ...tail]).toString();
      const end = Buffer.concat(tail).subarray(tailBytes - tailRoom);
      return `${Buffer.concat(head)}\n[${total - maxBytes} bytes left out]\n${end}`;
    },
  };
}
