import { execFileSync } from "node:child_process";
import { namesIn, readText } from "../files.ts";

/** A pid is used again after its process ends; with the start time, it names one process for good. */
export interface ProcessId {
  pid: number;
  started: string;
}

export interface ProcessInfo extends ProcessId {
  parent: number;
  group: number;
  session: number;
}

function fromProc(pid: number): ProcessInfo[] {
  const stat = readText(`/proc/${pid}/stat`);
  if (!stat) return [];
  // The second field is the program's name, which may hold spaces and parentheses.
  const [state, parent, group, session, ...rest] = stat.slice(stat.lastIndexOf(")") + 2).split(" ");
  if (state === "Z" || state === "X") return [];
  return [{ pid, parent: Number(parent), group: Number(group), session: Number(session), started: rest[15] ?? "" }];
}

function fromPs(which: string[]): ProcessInfo[] {
  try {
    const columns = ["pid", "ppid", "pgid", "stat", "lstart"].flatMap((name) => ["-o", `${name}=`]);
    const env = { LC_ALL: "C", TZ: "UTC" };
    const table = execFileSync("/bin/ps", [...columns, ...which], { encoding: "utf8", env, stdio: "pipe" });
    return table.split("\n").flatMap((line) => {
      const [pid, parent, group, state, ...started] = line.trim().split(/\s+/);
      const ids = { pid: Number(pid), parent: Number(parent), group: Number(group), session: Number(group) };
      return !state || state.startsWith("Z") ? [] : [{ ...ids, started: started.join(" ") }];
    });
  } catch {
    return [];
  }
}

function processInfo(pid: number): ProcessInfo | undefined {
  return (process.platform === "linux" ? fromProc(pid) : fromPs(["-p", String(pid)]))[0];
}

/** With `since`, the pid of a young process, it may leave out older ones, of which a desktop has hundreds. */
export function allProcesses(since = 0): ProcessInfo[] {
  if (process.platform !== "linux") return fromPs(["-A"]);
  const pids = namesIn("/proc").map(Number);
  // The last field is the latest pid, which is lower once the numbers have started again.
  const lowest = since && Number(readText("/proc/loadavg")?.split(" ")[4]) >= since ? since : 1;
  return pids.flatMap((pid) => (pid >= lowest ? fromProc(pid) : []));
}

/** A variable that a process started with. Empty where that cannot be seen, as on any system but Linux. */
export function variableOf(pid: number, name: string): string {
  const entries = readText(`/proc/${pid}/environ`)?.split("\0");
  return entries?.find((entry) => entry.startsWith(`${name}=`))?.slice(name.length + 1) ?? "";
}

export function idOf(pid: number): ProcessId {
  return { pid, started: processInfo(pid)?.started ?? "" };
}

export function isAlive({ pid, started }: ProcessId): boolean {
  return processInfo(pid)?.started === started;
}

/** This process and its ancestors, nearest first. */
export function ancestry(): ProcessInfo[] {
  const line: ProcessInfo[] = [];
  for (let info = processInfo(process.pid); info && info.pid > 1; info = processInfo(info.parent)) line.push(info);
  return line;
}
