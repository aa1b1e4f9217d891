// A model of a disk that keeps only what was synced. It must load before the store does.
import fs from "node:fs";
import { syncBuiltinESMExports } from "node:module";
import { join } from "node:path";
import type { Random } from "@threadkeep/test-fixtures/seeded.ts";

/** A file's bytes, or what a directory holds. */
export type Image = Buffer | Map<string, Image>;

/** A file or a directory. It is held open, so that its inode's number is not used again. */
interface Inode {
  fd: number;
  isDirectory: boolean;
  syncedBytes: Buffer;
  syncedNames: Map<string, Inode>;
}

type Sync = (fd: number) => Promise<void>;

const ignore: Sync = async () => {};
let sync = ignore;

const handle = await fs.promises.open(import.meta.filename);
const handles = Object.getPrototypeOf(handle);
await handle.close();
handles.sync = handles.datasync = function (this: { fd: number }) {
  return sync(this.fd);
};
const withCallback = (fd: number, done: (error: unknown) => void) =>
  void sync(fd).then(() => done(null), done);
Object.assign(fs, { fsync: withCallback, fdatasync: withCallback });
syncBuiltinESMExports();

/** Takes over every sync under `root`, until it is closed. A sync has no effect before `beforeSync` resolves. */
export function watchDisk(root: string, random: Random, beforeSync: () => Promise<void>) {
  const inodes = new Map<number, Inode>();

  function inodeAt(path: string): Inode {
    const stats = fs.statSync(path);
    const inode = inodes.get(stats.ino) ?? {
      fd: fs.openSync(path, "r"),
      isDirectory: stats.isDirectory(),
      syncedBytes: Buffer.alloc(0),
      syncedNames: new Map(),
    };
    inodes.set(stats.ino, inode);
    return inode;
  }

  /** What each directory holds now. */
  function survey(path = root, found = new Map<Inode, Map<string, Inode>>()) {
    const names = new Map(fs.readdirSync(path).map((name) => [name, inodeAt(join(path, name))]));
    found.set(inodeAt(path), names);
    for (const [name, { isDirectory }] of names) if (isDirectory) survey(join(path, name), found);
    return found;
  }

  function bytesOf({ fd }: Inode): Buffer {
    const bytes = Buffer.alloc(fs.fstatSync(fd).size);
    fs.readSync(fd, bytes, 0, bytes.length, 0);
    return bytes;
  }

  /** What was written since the last sync is dropped, kept, cut short, or left with a hole. */
  function survivingBytes(inode: Inode): Buffer {
    const bytes = bytesOf(inode);
    if (bytes.equals(inode.syncedBytes) || random.chance(0.3)) return inode.syncedBytes;
    const differsAt = bytes.findIndex((byte, at) => byte !== inode.syncedBytes[at]);
    const unsynced = () => random.between(differsAt === -1 ? bytes.length : differsAt, bytes.length);
    if (random.chance(0.5)) bytes.fill(0, unsynced(), unsynced());
    return random.chance(0.5) ? bytes.subarray(0, unsynced()) : bytes;
  }

  /** Each name that changed since its directory's last sync is the old one or the new, by itself. */
  function surviving(inode: Inode, now: ReturnType<typeof survey>): Image {
    if (!inode.isDirectory) return survivingBytes(inode);
    const versions = [inode.syncedNames, now.get(inode) ?? inode.syncedNames];
    const image = new Map<string, Image>();
    for (const name of [...new Set(versions.flatMap((names) => [...names.keys()]))].sort()) {
      const child = random.pick(versions).get(name);
      if (child) image.set(name, surviving(child, now));
    }
    return image;
  }

  sync = async (fd) => {
    await beforeSync();
    const now = survey();
    const inode = inodes.get(fs.fstatSync(fd).ino);
    if (inode?.isDirectory) inode.syncedNames = now.get(inode) ?? new Map();
    else if (inode) inode.syncedBytes = bytesOf(inode);
  };

  return {
    /** One way in which the disk could be found, if the power went now. */
    cutPower: () => surviving(inodeAt(root), survey()),
    close(): void {
      sync = ignore;
      for (const { fd } of inodes.values()) fs.closeSync(fd);
    },
  };
}

export function writeImage(path: string, image: Image): void {
  if (!(image instanceof Map)) {
    fs.writeFileSync(path, image);
    return;
  }
  fs.mkdirSync(path);
  for (const [name, child] of image) writeImage(join(path, name), child);
}
