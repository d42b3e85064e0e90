/** The process's CPU time so far, in microseconds. Unlike the clock, it stands still while other programs run. */
export function cpuTime(): number {
  const { user, system } = process.cpuUsage();
  return user + system;
}
