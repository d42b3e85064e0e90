import { quoted, RecordFault } from "../files/reading.ts";
import { smallNumber } from "./number.ts";

export type DateOrder = "dmy" | "mdy";

/** Day 0 of a spreadsheet's calendar. */
export const DAY_ZERO = Date.UTC(1899, 11, 30);
const LONGEST_TEXT = 80;
const MONTHS = "january february march april may june july august september october november december".split(" ");
/** The languages whose names for the months are known, beside English. */
const LANGUAGES = "de fr es pt it nl ca sv da nb fi pl cs sk hu ro tr ru uk el id".split(" ");
/** The zones that Google Forms and JavaScript name, in hours ahead of UTC. CST and BST are taken as American and British. */
const ZONES = new Map(
  Object.entries({
    est: -5,
    edt: -4,
    cst: -6,
    cdt: -5,
    mst: -7,
    mdt: -6,
    pst: -8,
    pdt: -7,
    ast: -4,
    bst: 1,
    wet: 0,
    west: 1,
    cet: 1,
    cest: 2,
    mez: 1,
    mesz: 2,
    eet: 2,
    eest: 3,
    oez: 2,
    oesz: 3,
    aest: 10,
    aedt: 11,
  }),
);
/** The usual spelling of UTC, on a day that every year has. It needs no arithmetic, which makes it ten times as quick. */
const PLAIN_UTC =
  /^[12]\d{3}-(?!02-(?:29|3)|(?:0[469]|11)-31)(?:0[1-9]|1[0-2])-(?:0[1-9]|[12]\d|3[01])[T ](?:[01]\d|2[0-3]):[0-5]\d:[0-5]\d(?:\.\d{3,9})?(?:Z|\+00:00| UTC)?$/;
const CLOCK =
  /(?:t|\bat |\b)(\d{1,2}):(\d\d)(?::(\d\d)(?:[.,](\d+))?)? ?(?:([ap])\.? ?m\.?)? ?(?:z|utc|gmt)? ?(?:([+-])(\d\d?):?(\d\d)?)?/;
const FILLER = /^(?:|de|del|of|um|uhr|à|às|г|r)$/;
const YEAR_LAST = /^\s*(\d\d?)([/.-])(\d\d?)\2(?:\d{4}|\d\d)\b/;

/** Whether these cells put the day or the month first, if any of them shows it. */
export function dateOrderOf(cells: unknown[]): DateOrder | undefined {
  for (const cell of cells) {
    const match = typeof cell === "string" && YEAR_LAST.exec(cell);
    if (match && Number(match[1]) > 12) return "dmy";
    if (match && Number(match[3]) > 12) return "mdy";
  }
  return undefined;
}

let foreignMonths: Map<string, number> | undefined;

/** The month that a word names, from 1, or 0. Other languages are loaded only when English fails, as that takes 30 ms. */
function monthOf(word: string): number {
  if (word.length < 3 || /\d/.test(word)) return 0;
  const english = MONTHS.findIndex((name) => name.startsWith(word)) + 1;
  if (english > 0) return english;
  foreignMonths ??= new Map(
    LANGUAGES.flatMap((language) =>
      (["short", "long"] as const).flatMap((month) =>
        // Beside a day, Slavic languages and Greek decline the name.
        [undefined, "numeric" as const].flatMap((day) => {
          const format = new Intl.DateTimeFormat(language, { month, day, timeZone: "UTC" });
          const nameOf = (index: number): string =>
            format.formatToParts(Date.UTC(2001, index)).find(({ type }) => type === "month")!.value;
          return MONTHS.map(
            (_, index) =>
              [
                nameOf(index)
                  .toLowerCase()
                  .replace(/^d[e’] ?|\.$/g, ""),
                index + 1,
              ] as const,
          );
        }),
      ),
    ),
  );
  return foreignMonths.get(word) ?? 0;
}

function yearMonthDay(text: string, order: DateOrder | undefined, cell: string): number[] {
  const words = text
    .replace("-feira", "")
    .replace(/(?<=\d)(?:st|nd|rd|th)\b/, "")
    .split(/[\s,./年月日-]+/)
    .filter((word) => !FILLER.test(word));
  // A weekday in any language.
  if (words.length === 4 && !/\d/.test(words[0])) words.shift();
  if (words.length !== 3) return [];
  const month = Math.max(...words.map(monthOf));
  const numbers = words.filter((word) => /^\d+$/.test(word));
  if (numbers.length !== (month ? 2 : 3)) return [];
  const [first, second] = numbers.map(Number);
  const last = Number(numbers.at(-1));
  if (numbers[0].length === 4) return [first, month || second, last];
  const year = last < 100 ? last + (last < 70 ? 2000 : 1900) : last;
  if (month) return [year, month, first];
  // No country writes the month first between points.
  order ??= dateOrderOf([text]) ?? (first === second || text.includes(".") ? "dmy" : undefined);
  if (!order)
    throw new RecordFault(`${quoted(cell)} may have the day or the month first. Pass --dates dmy or --dates mdy.`);
  return order === "dmy" ? [year, second, first] : [year, first, second];
}

function fromText(cell: string, order: DateOrder | undefined): number {
  const text = cell
    .normalize("NFKC")
    .trim()
    .toLowerCase()
    .replace(/ \(.*\)$/, "")
    .replace(/ ([a-z]{3,4})$/, (word, name: string) => {
      const hours = ZONES.get(name);
      return hours === undefined ? word : ` ${hours < 0 ? "" : "+"}${hours}`;
    });
  const clock = CLOCK.exec(text);
  const [year, month, day] = yearMonthDay(clock ? text.replace(clock[0], " ") : text, order, cell);
  const midnight = new Date(Date.UTC(year, month - 1, day));
  if (midnight.getUTCMonth() !== month - 1 || midnight.getUTCFullYear() !== year) return NaN;
  if (!clock) return midnight.getTime();
  const [, hours, minutes, seconds = "0", fraction = "", half, sign, zoneHours = "0", zoneMinutes = "0"] = clock;
  if (+hours > (half ? 12 : 23) || +minutes > 59 || +seconds > 60 || +zoneHours > 14) return NaN;
  const hour = half ? (+hours % 12) + (half === "p" ? 12 : 0) : +hours;
  const offset = (sign === "-" ? -1 : 1) * (+zoneHours * 60 + +zoneMinutes);
  const milliseconds = +fraction.padEnd(3, "0").slice(0, 3);
  return midnight.getTime() + ((hour * 60 + +minutes - offset) * 60 + +seconds) * 1000 + milliseconds;
}

/** A spreadsheet's day number, 20270102, or Unix time in any unit from seconds to nanoseconds. Their ranges do not overlap. */
function fromNumber(value: number): number {
  if (value >= 30_000 && value < 80_000) return DAY_ZERO + Math.round(value * 86_400) * 1000;
  if (value < 1e8) return fromText(String(value).replace(/^(\d{4})(\d\d)(\d\d)$/, "$1-$2-$3"), "dmy");
  return Math.round(value < 1e11 ? value * 1000 : value < 1e14 ? value : value / (value < 1e17 ? 1e3 : 1e6));
}

/** A moment in the one spelling that `toISOString` gives; undefined if the cell is none. A time with no zone is UTC. */
export function instant(cell: unknown, order?: DateOrder): string | undefined {
  if (typeof cell === "string" && PLAIN_UTC.test(cell)) {
    if (cell[10] === "T" && cell[23] === "Z") return cell;
    return `${cell.slice(0, 10)}T${cell.slice(11, 19)}${cell[19] === "." ? cell.slice(19, 23) : ".000"}Z`;
  }
  const number = smallNumber(cell);
  let time = NaN;
  if (!Number.isNaN(number)) time = fromNumber(number);
  else if (typeof cell === "string" && cell.length <= LONGEST_TEXT) time = fromText(cell, order);
  return time >= Date.UTC(1000, 0) && time < Date.UTC(10_000, 0) ? new Date(time).toISOString() : undefined;
}
