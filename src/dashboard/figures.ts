import type { Belief } from "../maths/gaussian.ts";
import { counted as countedWhole, grouped } from "../records/text.ts";

/** Every interval on the pages is a 90% one. */
const Z_90 = 1.645;

export const count = (number: number): string => grouped(Math.round(number));
export const percent = (share: number): string => `${Math.round(100 * share)}%`;
/** A percentage that rounds to neither none nor all unless it is so. */
export const share = (part: number): string =>
  part > 0 && part < 0.005 ? "<1%" : part >= 0.995 && part < 1 ? ">99%" : percent(part);
export const margin = (sd: number): string => `± ${(Z_90 * sd).toFixed(2)}`;
export const interval = ({ mean, sd }: Belief): [number, number] => [mean - Z_90 * sd, mean + Z_90 * sd];

export const counted = (number: number, noun: string): string => countedWhole(Math.round(number), noun);

export function signed(number: number, digits = 2): string {
  const size = Math.abs(number).toFixed(digits);
  return Number(size) === 0 ? size : (number < 0 ? "−" : "+") + size;
}

export function duration(ms: number): string {
  const [amount, unit] = ms < 100_000 ? [ms / 1000, "s"] : [ms / 60_000, "min"];
  return `${Number(amount.toFixed(amount < 10 ? 1 : 0))} ${unit}`;
}
