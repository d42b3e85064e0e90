/** What a user can say about a file that it does not say itself. */
export interface ReadOptions {
  /** The column that holds each field. An empty name leaves the field unread, and "A+B" joins two into one id. */
  map?: Record<string, string>;
  /** Columns to leave out. */
  ignore?: string[];
  /** Full marks, where the file gives marks and no maximum: for every item, or by the item's id, in which * is any text. */
  maxMarks?: number | Record<string, number>;
  /** The marks for a wrong answer, under negative marking. */
  minMarks?: number;
  /** Outcomes that mean "no answer" in this file, such as 9 or -99. */
  missing?: string[];
  /** What each of a file's own codes for an outcome is worth. */
  codes?: Record<string, number>;
  /** The headings of a matrix's items, in which * is any text. */
  itemColumns?: string;
  /** Set for a matrix with a column for each learner. */
  transpose?: boolean;
  /** Whether rows of a matrix or a report that have one name are one person. */
  namesakes?: "same" | "different";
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
  /** Put before every learner's id, to keep apart two classes that both have a pupil 1. */
  learnerPrefix?: string;
}
