/** What an import would do, as plain data. */
import type { Contents } from "../../formats/read.ts";

/** What a user can decide about an import, in answer to a question or beforehand. */
export interface ImportChoices {
  /** Takes a quiz's numbered questions for the bank's items in their order, or matches by exact id alone. */
  match?: "position" | "none";
  /** The bank's item for one of the file's. By position, the file's next items follow on from it. */
  join?: Record<string, string>;
  /** The file is right where it differs from the bank. */
  replace?: boolean;
  /** The bank is right where it differs from the file, and the rest of the file is added. */
  add?: boolean;
  /** The name of another sitting of the same quiz, for a file with no dates. */
  retake?: string;
}

export interface ImportAnswer {
  label: string;
  /** What to plan again with. */
  choices?: ImportChoices;
  /** A text that the user must give: the choice `retake`, or a read option. */
  needs?: "retake" | "itemPrefix" | "learnerPrefix";
}

/** A doubt that stops the import until the user settles it. */
export interface ImportQuestion {
  kind: "position" | "items_replaced" | "other_text" | "other_outcomes" | "sat_again" | "renamed";
  text: string;
  answers: ImportAnswer[];
}

export interface ItemMatch {
  /** The id in the file. */
  from: string;
  /** The id in the bank. */
  to: string;
  by: "id" | "text" | "position" | "choice";
}

export interface Rejection {
  line: number;
  detail: string;
}

export interface ImportPlan {
  kind: Contents["kind"];
  choices: ImportChoices;
  /** The file's records. Each is counted in one of the next four. */
  records: number;
  added: number;
  duplicates: number;
  replaced: number;
  rejected: number;
  /** How many responses at the start of the file the bank already has. */
  leading_duplicates: number;
  /** Set if the bank has every one of the file's responses, and all that the file says besides. */
  changes_nothing?: boolean;
  /** The first few of the rejected. */
  rejections: Rejection[];
  /** How many items the bank would gain. */
  new_items: number;
  /** The file's items that the bank has under another id. */
  matched: ItemMatch[];
  /** The items whose content differs from the bank's. */
  changed_items: string[];
  /** Learners who seem to be in the bank under another name. */
  renamed: { from: string; to: string }[];
  /** The bank's `xapi_home_page`, or else the file's first. */
  home_page?: string;
  /** Nothing is imported while there are any. */
  questions: ImportQuestion[];
}

export const MOST_REJECTIONS = 20;
