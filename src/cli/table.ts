export type Cell = string | number | null | undefined;

/** Text with control characters made visible, so that an id cannot move a terminal's cursor or change its colours. */
export function printable(text: string): string {
  return text.replace(/\p{Cc}/gu, (control) => `\\x${control.charCodeAt(0).toString(16).padStart(2, "0")}`);
}

/** Lays rows out for people: text to the left, numbers to the right, fractions to `digits` places. */
export function table(header: string[], rows: Cell[][], digits = 3): string {
  const columns = header.map((title, column) => {
    const cells = rows.map((row) => row[column]);
    const fractional = cells.some((cell) => typeof cell === "number" && !Number.isInteger(cell));
    const texts = cells.map((cell) => {
      if (typeof cell === "string") return printable(cell);
      if (cell === null || cell === undefined || Number.isNaN(cell)) return "-";
      return fractional ? cell.toFixed(digits) : cell.toLocaleString("en");
    });
    const width = texts.reduce((widest, text) => Math.max(widest, text.length), title.length);
    const numeric = cells.some((cell) => typeof cell === "number");
    return [title, ...texts].map((text) => (numeric ? text.padStart(width) : text.padEnd(width)));
  });
  return columns[0]
    .map((_, row) =>
      columns
        .map((column) => column[row])
        .join("  ")
        .trimEnd(),
    )
    .join("\n");
}
