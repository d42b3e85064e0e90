/** What a user can say about a file that it does not say itself. */
export interface ReadOptions {
  /** The column that holds each field. An empty name leaves the field unread. */
  map?: Record<string, string>;
  /** Columns to leave out. */
  ignore?: string[];
  /** Full marks, where the file gives marks and no maximum. */
  maxMarks?: number;
  /** The marks for a wrong answer, under negative marking. */
  minMarks?: number;
  /** Outcomes that mean "no answer" in this file, such as 9 or -99. */
  missing?: string[];
  /** How 01/02/2027 is meant. */
  dates?: "dmy" | "mdy";
  /** The decimal mark, which says how 1.234 is meant. */
  decimal?: "." | ",";
  /** A label that `TextDecoder` knows. UTF-8 by default. */
  encoding?: string;
  /** The sheet of a workbook. */
  sheet?: string;
  /** Put before every item's id, to keep apart two quizzes that both have a "Q. 1". */
  itemPrefix?: string;
}
