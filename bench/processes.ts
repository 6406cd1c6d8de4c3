// What Linux tells about processes, in /proc.
import fs from 'node:fs';

/** The kernel counts CPU time in hundredths of a second. */
const TICK_MICROS = 10_000;

/** Empty for a process that has just ended. */
function read(file: string): string {
  try {
    return fs.readFileSync(`/proc/${file}`, 'utf8');
  } catch {
    return '';
  }
}

/** The fields of `stat` that follow the name, which may hold spaces. */
const statOf = (folder: string | number): number[] =>
  (read(`${folder}/stat`).split(') ')[1] ?? '').split(' ').map(Number);
const sum = (values: number[]): number => values.reduce((total, value) => total + value, 0);

/** The processes that descend from one. */
export function descendantsOf(pid: number): number[] {
  const parents = fs
    .readdirSync('/proc')
    .filter((name) => /^\d+$/.test(name))
    .map((name) => ({ child: Number(name), parent: statOf(name)[1] }));
  const below = (of: number): number[] =>
    parents.filter(({ parent }) => parent === of).flatMap(({ child }) => [child, ...below(child)]);
  return below(pid);
}

export const familyOf = (pid: number): number[] => [pid, ...descendantsOf(pid)];

/** What some processes hold together now (`VmRSS`), or the most that each has held (`VmHWM`). */
export function residentBytes(pids: number[], field: 'VmRSS' | 'VmHWM' = 'VmRSS'): number {
  const pattern = new RegExp(`^${field}:\\s*(\\d+) kB`, 'm');
  return sum(pids.map((pid) => Number(pattern.exec(read(`${pid}/status`))?.[1] ?? 0) * 1024));
}

/** The CPU time of a process and its descendants, those that have ended too. */
export const cpuMicros = (pid: number): number =>
  sum(familyOf(pid).flatMap((member) => statOf(member).slice(11, 15))) * TICK_MICROS;

export function cpuMicrosByThread(pid: number): Map<string, number> {
  const microsOf = (thread: string): number => sum(statOf(`${pid}/task/${thread}`).slice(11, 13)) * TICK_MICROS;
  return new Map(fs.readdirSync(`/proc/${pid}/task`).map((thread) => [thread, microsOf(thread)]));
}
