import { largeNumber, type DecimalMark } from "./number.ts";

const SECOND = 1000;
const MINUTE = 60 * SECOND;
const HOUR = 60 * MINUTE;
const DAY = 24 * HOUR;
const LONGEST_TEXT = 64;

const part = (unit: string): string => `(?:(\\d+(?:[.,]\\d+)?)${unit})?`;
// Some senders leave out the T. An M then still means minutes: no answer takes months.
const ISO = new RegExp(
  `^P(?:0+Y)?(?:0+M(?=.*[DT]))?${part("W")}${part("D")}T?${part("H")}${part("M")}${part("S")}$`,
  "i",
);
const ISO_UNITS = [7 * DAY, DAY, HOUR, MINUTE, SECOND];
const CLOCK = /^(?:(\d+):)?(\d+):([0-5]\d(?:[.,]\d+)?)$/;
const UNITS: [RegExp, number][] = [
  [/^(?:ms|msecs?|milliseconds?)$/, 1],
  [/^(?:s|secs?|seconds?)$/, SECOND],
  [/^(?:m|mins?|minutes?)$/, MINUTE],
  [/^(?:h|hrs?|hours?)$/, HOUR],
  [/^(?:d|days?)$/, DAY],
];

/** To the microsecond, so that 1.1 s is 1100 ms and not 1100.0000000000002. */
export function inMilliseconds(amount: number, unit: number): number {
  return unit === 1 ? amount : Math.round(amount * unit * 1000) / 1000;
}

function sum(amounts: (string | undefined)[], units: number[]): number | undefined {
  if (amounts.every((amount) => amount === undefined)) return undefined;
  return units.reduce((total, unit, i) => total + inMilliseconds(Number(amounts[i]?.replace(",", ".") ?? 0), unit), 0);
}

/** An ISO 8601 duration, such as PT1M3.5S, in milliseconds. Undefined if it is malformed. */
export function isoDuration(text: string): number | undefined {
  const match = text.length <= LONGEST_TEXT && ISO.exec(text.trim());
  return match ? sum(match.slice(1), ISO_UNITS) : undefined;
}

/** A duration that says its own unit, in milliseconds: PT8S, 1:03, 8400 ms or 1 min 3 secs. */
export function writtenDuration(cell: string, mark: DecimalMark | undefined): number | undefined {
  if (cell.length > LONGEST_TEXT) return undefined;
  const text = cell.normalize("NFKC").trim().toLowerCase();
  if (text.startsWith("p")) return isoDuration(text);
  const clock = CLOCK.exec(text);
  if (clock) return sum(clock.slice(1), [HOUR, MINUTE, SECOND]);
  const pieces = text.split(/([a-z]{2,}|[smhd])/);
  if (pieces.length < 3 || pieces.at(-1) !== "") return undefined;
  let total = 0;
  for (let index = 0; index + 1 < pieces.length; index += 2) {
    const unit = UNITS.find(([name]) => name.test(pieces[index + 1]))?.[1] ?? NaN;
    total += inMilliseconds(largeNumber(pieces[index], mark), unit);
  }
  return Number.isFinite(total) ? total : undefined;
}
