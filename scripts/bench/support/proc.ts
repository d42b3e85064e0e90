/** What Linux says of other processes. */
import { readFileSync } from "node:fs";

function statSeconds(pid: number, userField: number): number {
  const fields = readFileSync(`/proc/${pid}/stat`, "utf8").split(") ")[1].split(" ");
  return (Number(fields[userField]) + Number(fields[userField + 1])) / 100;
}

export const cpuSeconds = (pid: number): number => statSeconds(pid, 11);

/** Of this process's children that have ended, with all their threads. */
export const childCpuSeconds = (): number => statSeconds(process.pid, 13);

/** The most memory that a process has held, or what it holds now apart from mapped files. */
export function mebibytes(pid: number, field: "VmHWM" | "RssAnon"): number {
  return Number(new RegExp(`${field}:\\s*(\\d+)`).exec(readFileSync(`/proc/${pid}/status`, "utf8"))![1]) / 1024;
}

/** Starts a clock, which gives the seconds since, and then the CPU seconds of each process. */
export function clock(pids: number[]): () => number[] {
  const read = (): number[] => [performance.now() / 1000, ...pids.map(cpuSeconds)];
  const before = read();
  return () => read().map((value, index) => value - before[index]);
}
