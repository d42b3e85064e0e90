import { SingleBar } from "cli-progress";

export interface Progress {
  update(done: number): void;
  stop(): void;
}

/** A progress bar on standard error, drawn only on a terminal. Without a total it shows a running count. */
export function progress(label: string, total?: number): Progress {
  const format = total === undefined ? `${label} {value}` : `${label} [{bar}] {percentage}%, {eta_formatted} left`;
  const bar = new SingleBar({ format, stream: process.stderr, clearOnComplete: true });
  bar.start(total ?? Number.MAX_SAFE_INTEGER, 0);
  return bar;
}
