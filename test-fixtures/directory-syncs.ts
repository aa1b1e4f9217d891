import { fstatSync, promises, statSync } from "node:fs";
import { onTestFinished, vi } from "vitest";

/** Until the test ends, counts how often this process syncs each directory. The syncs still happen. */
export async function watchDirectorySyncs(): Promise<(directory: string) => number> {
  const handle = await promises.open(import.meta.filename);
  await handle.close();
  const handles = Object.getPrototypeOf(handle);
  const { sync } = handles;
  const inodes: number[] = [];
  const spy = vi.spyOn(handles, "sync").mockImplementation(function (this: { fd: number }) {
    inodes.push(fstatSync(this.fd).ino);
    return sync.call(this);
  });
  onTestFinished(() => spy.mockRestore());
  return (directory) => inodes.filter((ino) => ino === statSync(directory).ino).length;
}
