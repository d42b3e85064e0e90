const LINES_JUDGED = 30;

/** Knowledge-tracing data sets: for each learner a count, a line of that many items, and a line of outcomes. */
function isThreeLineLog([count, items = "", outcomes = ""]: string[]): boolean {
  const width = (line: string): number => line.replace(/,\s*$/, "").split(",").length;
  return (
    /^\d+,?$/.test(count) &&
    /^[01](?:,[01])*,?$/.test(outcomes) &&
    [items, outcomes].every((line) => width(line) === parseInt(count))
  );
}

/** What Winsteps, ConQuest and scanners write: an id, and then one character for each item with nothing between them. */
function isFixedWidth(lines: string[]): boolean {
  return (
    lines.length > 1 &&
    lines.every((line) => line.length === lines[0].length && /^[^,;\t|"]*[a-e\d.*]{3} *$/i.test(line))
  );
}

/** What to tell the user, if a text that begins so has a layout that is known and not read. */
export function unreadLayout(head: string): string | undefined {
  const lines = head.split(/[\r\n]+/, LINES_JUDGED).filter((line) => line.trim() !== "" && line.length < 2000);
  if (lines.length > 2 && isThreeLineLog(lines.map((line) => line.trim())))
    return "is a three-line log (a count, the items, the outcomes), which is not read. Write it with a row for each response, under the header learner,item,score.";
  if (isFixedWidth(lines.length > 2 ? lines.slice(0, -1) : lines))
    return "is fixed-width, with no header and no separators, which is not read. Split it into a column for each item, name them in a first row, and add a row of right answers with KEY as its learner.";
  return undefined;
}
