/**
 * The filled cells of an Office Open XML workbook (ECMA-376, part 1, §18). The usual libraries give a sheet as a full
 * rectangle, so that one note in the last column costs gigabytes.
 */
import { Parser } from "htmlparser2";
import { DAY_ZERO } from "../cells/date.ts";

export interface FilledRow {
  line: number;
  columns: number[];
  values: (string | number | boolean)[];
}

export interface Sheet {
  name: string;
  path: string;
}

type Attributes = Record<string, string | undefined>;

interface Listener {
  open?(name: string, attributes: Attributes): void;
  /** `text` is that of the `v` and `t` elements since the last cell or shared string began. */
  close?(name: string, text: string): void;
  done?(): boolean;
}

const PIECE_BYTES = 32 * 1024;
const DAY = 86_400_000;
const DAYS_1900_TO_1904 = 1462;
const BUILT_IN_DATES = /^(?:1[4-9]|2[0-27-9]|3[0-6]|4[5-7]|5[0-8])$/;

const local = (name: string): string => name.slice(name.indexOf(":") + 1);

function scan(xml: Uint8Array | undefined, listener: Listener): void {
  let [text, reading, phonetic] = ["", false, false];
  const parser = new Parser(
    {
      onopentag(tag, attributes) {
        const name = local(tag);
        if (name === "c" || name === "si") text = "";
        if (name === "rPh") phonetic = true;
        reading = name === "v" || (name === "t" && !phonetic);
        listener.open?.(name, attributes);
      },
      ontext(piece) {
        if (reading) text += piece;
      },
      onclosetag(tag) {
        const name = local(tag);
        if (name === "rPh") phonetic = false;
        reading = false;
        listener.close?.(name, text);
      },
    },
    { xmlMode: true },
  );
  const decoder = new TextDecoder();
  for (let start = 0; xml && start < xml.length && !listener.done?.(); start += PIECE_BYTES)
    parser.write(decoder.decode(xml.subarray(start, start + PIECE_BYTES), { stream: true }));
}

/** Characters that XML cannot hold are written as _x000D_. */
function unescaped(text: string): string {
  return text.replace(/_x([\dA-F]{4})_/g, (_, code: string) => String.fromCharCode(parseInt(code, 16)));
}

/** The column of a reference such as AB12, from 0. */
function columnOf(reference: string): number {
  let column = 0;
  for (let at = 0; reference.charCodeAt(at) >= 65; at++) column = column * 26 + reference.charCodeAt(at) - 64;
  return column - 1;
}

export class Workbook {
  readonly sheets: Sheet[] = [];
  private readonly strings: string[] = [];
  /** For each cell style, whether it shows a number as a date or a time. */
  private readonly dated: boolean[] = [];
  private firstDay = 0;

  constructor(private readonly part: (name: string) => Uint8Array | undefined) {
    const paths = new Map<string | undefined, string>();
    scan(part("xl/_rels/workbook.xml.rels"), {
      open(_, { Id, Type = "", Target = "" }) {
        const path = Target.startsWith("/") ? Target.slice(1) : `xl/${Target}`;
        paths.set(Id, path).set(Type.split("/").at(-1), path);
      },
    });
    scan(part("xl/workbook.xml"), {
      open: (name, attributes) => {
        if (name === "workbookPr" && /^(?:1|true)$/.test(attributes.date1904 ?? "")) this.firstDay = DAYS_1900_TO_1904;
        if (name !== "sheet") return;
        const path = paths.get(Object.entries(attributes).find(([key]) => key.endsWith(":id"))?.[1] ?? "");
        if (path) this.sheets.push({ name: attributes.name ?? "", path });
      },
    });
    scan(part(paths.get("sharedStrings") ?? "xl/sharedStrings.xml"), {
      close: (name, text) => name === "si" && this.strings.push(unescaped(text)),
    });
    const formats = new Map<string, string>();
    let inCellStyles = false;
    scan(part(paths.get("styles") ?? "xl/styles.xml"), {
      open: (name, { numFmtId: id = "", formatCode = "" }) => {
        if (name === "numFmt")
          formats.set(id, formatCode.slice(0, 255).replace(/"[^"]*"|\\.|\[(?![hms]+\])[^\]]*\]/g, ""));
        if (name === "cellXfs") inCellStyles = true;
        if (name === "xf" && inCellStyles)
          this.dated.push(formats.has(id) ? /[dmyhs]/i.test(formats.get(id)!) : BUILT_IN_DATES.test(id));
      },
    });
  }

  /** A sheet's rows that have something in them, or at least the first `enough`. */
  rows({ path }: Sheet, enough = Infinity): FilledRow[] {
    const rows: FilledRow[] = [];
    let row: FilledRow = { line: 0, columns: [], values: [] };
    let cell: Attributes = {};
    let column = -1;
    scan(this.part(path), {
      open(name, attributes) {
        if (name === "row")
          [row, column] = [{ line: Number(attributes.r) || row.line + 1, columns: [], values: [] }, -1];
        if (name === "c") [cell, column] = [attributes, attributes.r ? columnOf(attributes.r) : column + 1];
      },
      close: (name, text) => {
        // A copy has no room to grow, which halves its size.
        if (name === "row" && row.values.length > 0)
          rows.push({ line: row.line, columns: row.columns.slice(), values: row.values.slice() });
        const value = name === "c" && text !== "" ? this.valueOf(text, cell) : "";
        if (value !== "") row.columns[row.values.push(value) - 1] = column;
      },
      done: () => rows.length >= enough,
    });
    return rows;
  }

  private valueOf(text: string, { t: type = "n", s: style = "0" }: Attributes): FilledRow["values"][0] {
    if (type === "s") return this.strings[Number(text)] ?? "";
    if (type === "b") return text === "1";
    if (type !== "n") return unescaped(text);
    return this.dated[Number(style)] ? this.dateText(Number(text)) : Number(text);
  }

  private dateText(days: number): string {
    // A time of day or a duration is stored as a moment just after day 0.
    const isDuration = days >= 0 && days < 32;
    const date = new Date(DAY_ZERO + Math.round((days + (isDuration ? 0 : this.firstDay)) * DAY));
    if (Number.isNaN(date.getTime())) return "#VALUE!";
    const text = date.toISOString();
    return isDuration ? Math.floor((date.getTime() - DAY_ZERO) / 3_600_000) + text.slice(13, -1) : text;
  }
}
