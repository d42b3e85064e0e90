/** 1,234. `toLocaleString` would spend 10 ms loading its locale. */
export function grouped(count: number): string {
  return String(count).replace(/\B(?=(?:\d{3})+$)/g, ",");
}

/** "1 item", "1,234 items". */
export function counted(count: number, noun: string): string {
  return `${grouped(count)} ${noun}${count === 1 ? "" : "s"}`;
}

/** Text that sorts as people expect of ids: whatever the letter case, and `q2` before `q10`. */
export function naturalKey(id: string): string {
  // A run of digits is led by its length, so that a shorter number comes first.
  return id.toLowerCase().replace(/0*(\d+)/g, (_, digits: string) => `0${String.fromCharCode(digits.length)}${digits}`);
}

export const compareText = (a: string, b: string): number => (a < b ? -1 : Number(a > b));
export const naturalOrder = (a: string, b: string): number => compareText(naturalKey(a), naturalKey(b));

/** A copy for keeping. Text that was cut from a file holds its whole piece of the file in memory. */
export const detached = (text: string): string => structuredClone(text);
