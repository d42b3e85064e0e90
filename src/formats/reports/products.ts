/** Each product's export, as data. Headings and column names are compared by `nameKey`. */
import type { ReadOptions } from "../files/options.ts";

/** A column: so many to the right of the one that `each` matched, or the one with this heading, or one of "A|B". $1 is the pattern's group. */
export type Where = number | string;

/** A quiz's results, with a row for each attempt or for each question of an attempt. */
export interface Report {
  name: string;
  /** Matches the heading of one column for each question. */
  each: RegExp;
  /** What that column's cells look like, where its heading is not telling enough. */
  holds?: RegExp;
  /** The report has a column with one of these names. */
  beside?: string;
  /** The report has no heading that matches this. */
  without?: RegExp;
  /** Why such a report cannot be read, and what to do. */
  refusal?: string;
  note?: string;
  /** The columns that identify a learner, the best first, if not the usual ones. */
  learner?: string;
  /** The names of the column that dates an attempt. Failing those, it is the column of the latest dates. */
  at?: string;
  /** What the headings say of a question: in text made from the pattern's groups, or as another column's heading. */
  heading?: Partial<Record<"item" | "stem" | "max", Where>>;
  /** Where its cells are. A question with no `item` is named by its text. */
  cells: Partial<
    Record<"item" | "number" | "stem" | "marks" | "remarked" | "max" | "answer" | "key" | "seconds" | "version", Where>
  >;
  /** A cell of marks that stands for a question left out of a finished attempt. */
  unanswered?: RegExp;
  /** A question's `number` that shows it to have no right answer. */
  unscored?: RegExp;
  /** Set if the items' ids are put in capitals. */
  capitals?: boolean;
  /** Set if a column of marks counts only beside its `answer`. */
  paired?: boolean;
  /** Set if a question has a row for each of its options. */
  rowPerOption?: boolean;
  /** Set if the questions' text is HTML. */
  html?: boolean;
}

const MOODLE_STATE = "state status état statut estado stato";
const MOODLE_PLACES =
  "Moodle names questions by their place. To keep two quizzes apart in one bank, pass --item-prefix.";
/** "Q. 1 /1.00", or "F 1 /1,00" in German: the question's place in the quiz, and its full marks. */
const PLACE_AND_MARKS = /^(\p{L}{1,8}\.? ?\d{1,4}(?:[a-z]|\.\d+)?) ?\/ ?(\d+(?:[.,]\d+)?)$/u;
const MOODLE_GRADES = {
  name: "Moodle grades report",
  each: PLACE_AND_MARKS,
  note: MOODLE_PLACES,
  at: "completed",
  capitals: true,
  heading: { item: "$1", max: "$2" },
  cells: { marks: 0 },
};

export const REPORTS: Report[] = [
  { ...MOODLE_GRADES, beside: `${MOODLE_STATE} completed`, unanswered: /^'?-$/ },
  // In any other language, by Moodle's own spacing and decimals.
  { ...MOODLE_GRADES, each: /^(\p{L}{1,3}\.? \d{1,4}) \/(\d+[.,]\d\d)$/u, unanswered: /^'?-$/ },
  {
    ...MOODLE_GRADES,
    name: "marks with their maxima",
    note: undefined,
    without: /^(?:\p{L}{1,3}|question|item)\.? ?\d+$/iu,
  },
  {
    name: "Moodle responses report",
    each: /^(?:right ?answer|richtige ?antwort|réponse correcte|respuesta correcta|resposta certa|resposta correta|risposta corretta|juiste antwoord) ?(\d+)$/i,
    note: "Each response is right only if it is the right answer shown. The grades report has Moodle's own marks.",
    at: "completed",
    heading: { item: "Q. $1" },
    cells: {
      key: 0,
      answer: "Response $1|Antwort $1|Réponse $1|Respuesta $1|Resposta $1|Risposta $1|Antwoord $1",
    },
  },
  {
    name: "Moodle responses report",
    each: /^(?:response|antwort|réponse|respuesta|resposta|risposta|antwoord) ?(\d+)$/i,
    beside: MOODLE_STATE,
    refusal:
      'It does not say which responses are right. Download the grades report, or show "right answer" in this one.',
    cells: { answer: 0 },
  },
  {
    name: "Gradescope scores",
    each: /^(.+) \(([\d.,]+) pts?\)$/is,
    beside: "submission_id submission_time",
    learner: "email sid",
    at: "submission_time",
    heading: { item: "$1", max: "$2" },
    cells: { marks: 0 },
  },
  {
    name: "Canvas student analysis",
    each: /^(\d{1,20}): ?(.*)$/s,
    beside: "n_correct submitted sis_id",
    learner: "id sis_id",
    at: "submitted",
    heading: { item: "$1", stem: "$2", max: 1 },
    cells: { answer: 0, marks: 1 },
    html: true,
  },
  {
    name: "Canvas New Quizzes student analysis",
    each: /^Item ?ID(?:\.\d+)?$/i,
    beside: "earned_points",
    learner: "id sis_id",
    at: "submitted",
    heading: { stem: 2 },
    cells: { item: 0, answer: 2, marks: 3 },
    html: true,
  },
  {
    name: "Google Forms quiz",
    each: /^(.+) \[[^\]]+\]$/s,
    holds: /^'?(?:--|[\d.,]+) ?\/ ?[\d.,]+$/,
    at: "timestamp",
    heading: { stem: "$1" },
    cells: { answer: "$1", marks: 0 },
  },
  {
    name: "Microsoft Forms quiz",
    each: /^(?:Points|Punkte|Puntos|Pontos|Punti|Punten)(?: [-–]|:) (.+)$/is,
    learner: "email",
    at: "completion_time",
    heading: { stem: "$1" },
    cells: { answer: "$1", marks: 0 },
  },
  {
    name: "ZipGrade export",
    each: /^Stu ?(\d+)$/i,
    learner: "student_id zipgrade_id custom_id external_id",
    at: "",
    heading: { item: "Q$1" },
    cells: { answer: 0, key: "PriKey$1", marks: "Points$1", version: "Key Version" },
  },
  {
    name: "ZipGrade export",
    each: /^#(\d+) Student Response$/i,
    learner: "student_id zipgrade_id custom_id external_id",
    at: "",
    heading: { item: "Q$1" },
    cells: { answer: 0, key: "#$1 Primary Answer", marks: "#$1 Points Earned", version: "Key Version" },
  },
  {
    name: "Blackboard test results",
    each: /^Auto Score ?(\d*)$/i,
    cells: {
      number: "Question ID $1",
      stem: "Question $1",
      answer: "Answer $1",
      max: "Possible Points $1",
      marks: 0,
      remarked: "Manual Score $1",
    },
    html: true,
  },
  {
    name: "Brightspace attempt details",
    each: /^Q ?#$/i,
    beside: "answer_match",
    learner: "username org_defined_id",
    at: "attempt_end",
    cells: { number: 0, stem: "Q Text", marks: "Score", max: "Out Of" },
    rowPerOption: true,
    html: true,
  },
  {
    name: "Kahoot raw report",
    each: /^Question Number$/i,
    beside: "player",
    learner: "player",
    heading: { max: "1" },
    cells: { number: 0, stem: "Question", marks: "Correct", seconds: "Answer Time (seconds)" },
    unscored: /poll|slide|word cloud|open.ended|brainstorm|scale/i,
    html: true,
  },
  {
    name: "answers beside their marks",
    each: /^(\D*\d+[a-z]?)[ _.-]+\(?(?:score|correct|points|marks?)\)?$/i,
    without: /^(?:question|stem|item|prompt|text)(?:[ _]?(?:id|text))?$/i,
    heading: { item: "$1" },
    cells: { marks: 0, answer: "$1 answer|$1 response|$1 choice|$1" },
    paired: true,
  },
];

/** A log in long form, which is read with these options wherever the user gives none. */
export interface Log extends Pick<ReadOptions, "codes" | "missing"> {
  name: string;
  /** The log has a column with each of these names. */
  columns: string;
  /** Each field's columns, of which the first that the file has is read. */
  map: Record<string, string[]>;
}

export const LOGS: Log[] = [
  {
    name: "DataShop export",
    columns: "anon_student_id problem_name step_name",
    map: {
      item: ["Problem Name+Step Name"],
      score: ["Outcome", "First Attempt", "Correct First Attempt"],
      at: ["Time", "First Transaction Time", "Step Start Time"],
      time_s: ["Duration (sec)", "Step Duration (sec)"],
      topic: ["KC (Default)"],
    },
    codes: { hint: 0 },
    missing: ["study", "unknown"],
  },
];
