export interface ProcessInfo {
  pid: number;
  parent: number;
  /** Its session, or where that cannot be read, its process group. */
  leader: number;
  /** Tells it from a later process with the same pid. */
  startedAt: string;
  /** Its environment holds the marker. */
  marked: boolean;
}

/** The machine's living processes. It runs in the supervisor, so it uses nothing from outside itself. */
export function listProcesses(marker?: string, useProc = process.platform === "linux"): ProcessInfo[] {
  const fs = process.getBuiltinModule("node:fs");

  // A process may end, or be another user's, at any read.
  function read(path: string): string {
    try {
      return fs.readFileSync(path, "latin1");
    } catch {
      return "";
    }
  }

  // The name before ")" may hold spaces and brackets. See proc_pid_stat(5) for the fields after it.
  function fieldsOf(pid: string): string[] {
    const stat = read(`/proc/${pid}/stat`);
    return stat.slice(stat.lastIndexOf(")") + 2).split(" ");
  }

  /** Whether an exec is under way, with memory but no code yet, or has just brought an environment. */
  function hidesEnvironment(pid: string): boolean {
    const { 20: memory, 23: code, 47: envStart, 48: envEnd } = fieldsOf(pid);
    // An emulated /proc may show no code for any process.
    return envStart !== envEnd || (memory !== "0" && code === "0" && fieldsOf("self")[23] !== "0");
  }

  /** It reads as empty in the middle of an exec, where a process may have to wait for a core. */
  function environmentOf(pid: string): string {
    try {
      for (let waitedMs = 0; ; waitedMs++) {
        const text = fs.readFileSync(`/proc/${pid}/environ`, "latin1");
        if (text || waitedMs === 1000 || !hidesEnvironment(pid)) return text;
        Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1);
      }
    } catch {
      return "";
    }
  }

  function fromProc(pid: string): ProcessInfo[] {
    const fields = /^\d+$/.test(pid) ? fieldsOf(pid) : [];
    if (!fields[0] || fields[0] === "Z") return [];
    const marked = marker !== undefined && environmentOf(pid).includes(marker);
    const startedAt = fields[19] ?? "";
    return [{ pid: Number(pid), parent: Number(fields[1]), leader: Number(fields[3]), startedAt, marked }];
  }

  function fromPs(line: string): ProcessInfo[] {
    const [pid, parent, leader, state, ...rest] = line.trim().split(/\s+/);
    if (!state || state.startsWith("Z")) return [];
    const marked = marker !== undefined && line.includes(marker);
    const startedAt = rest.slice(0, 5).join(" ");
    return [{ pid: Number(pid), parent: Number(parent), leader: Number(leader), startedAt, marked }];
  }

  if (useProc) return fs.readdirSync("/proc").flatMap(fromProc);
  const columns = ["pid", "ppid", "pgid", "stat", "lstart", "command"].flatMap((name) => ["-o", `${name}=`]);
  const { stdout } = process
    .getBuiltinModule("node:child_process")
    .spawnSync("/bin/ps", [marker ? "axeww" : "ax", ...columns], {
      encoding: "latin1",
      env: { LC_ALL: "C" },
      maxBuffer: 2 ** 28,
    });
  return (stdout ?? "").split("\n").flatMap(fromPs);
}
