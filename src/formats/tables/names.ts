/** Each field, and the column names that mean it, the likeliest first. Names are compared by `nameKey`. */
export type Names<Field extends string> = Record<Field, string>;

const LEARNER = `learner learner_id user_id student_id anon_student_id person_id examinee_id candidate_id participant_id
  subject_id respondent_id pupil_id user student person examinee candidate participant respondent pupil test_taker uid
  username email email_address student_number student_name learner_name`;

export const RESPONSE_NAMES = {
  learner: LEARNER,
  item: `item item_id problem_id question_id exercise_id task_id content_id qid question problem exercise task item_name
    problem_name question_name item_number question_number`,
  id: "id event_id response_id order_id",
  score: "score item_score resp outcome result",
  correct: "correct is_correct answered_correctly correctness success accuracy acc",
  marks: "marks mark points points_earned raw_score points_awarded marks_awarded",
  max_marks: "max_marks max_mark max_score max_points points_possible out_of maximum max",
  min_marks: "min_marks min_mark min_score min_points",
  answer: "answer user_answer student_answer answer_text selected_option choice",
  /** The right answer, which grades a row that has no other outcome. */
  key: "correct_answer answer_key key correct_option right_answer",
  omitted: "omitted skipped",
  time_ms: `time_ms ms_first_response response_time_ms rt_ms duration_ms latency_ms elapsed_ms time_taken_ms
    time_spent_ms milliseconds`,
  time_s: `time_s time_sec time_seconds response_time_s response_time_sec response_time_seconds rt_s rt_sec duration_s
    duration_sec duration_seconds time_taken_s time_taken_sec time_taken_seconds time_spent_seconds seconds`,
  at: "at timestamp answered_at submitted_at created_at datetime submitted start_time date",
  /** A column that may hold moments or durations, in a unit that it does not state. */
  time: "time response_time rt duration latency elapsed_time time_taken time_spent",
  topic: "topic skill skill_name skill_id kc knowledge_component concept",
  session: "session",
  cohort: "cohort",
  hints: "hints",
  attempt: "attempt",
  variant: "variant",
  metadata: "metadata",
  split: "split",
  graded_by_key: "graded_by_key",
  void: "void",
};

export const ITEM_NAMES = {
  id: "id item_id question_id problem_id qid item item_name identifier code item_number question_number number no name",
  passage: "passage stimulus context",
  stem: "stem question_text item_text question prompt problem text",
  options: "options choices",
  answer: "answer correct_answer correct_option correct_choice answer_key key correct right_answer",
  also_accept: "also_accept",
  case_sensitive: "case_sensitive use_case",
  tolerance: "tolerance",
  topics: "topics topic tags skills skill category domain subject",
  group: "group",
  family: "family",
  set: "set testlet testlet_id passage_id",
  step: "step",
  label: "label difficulty_level difficulty_label level rating",
  facility: "facility p_value share_correct proportion_correct facility_index",
  /** A rating or a parameter, depending on what it holds. */
  difficulty: "difficulty",
  a: "a a1 discrimination slope irt_a a_param dscrmn",
  b: "b b1 irt_b b_param location dffclt xsi xsi_item",
  c: "c g guessing irt_c c_param gussng",
  /** mirt's intercept. */
  d: "d d1 intercept",
  sd: "sd difficulty_sd b_sd difficulty_se b_se se_b se se_xsi",
  parameters: "parameters",
  ratings: "ratings",
  traces: "traces",
  metadata: "metadata",
  retired: "retired",
  dismissed: "dismissed",
  fold: "fold",
};

export const PERSON_NAMES = {
  name: "full_name student_name learner_name pupil_name name your_name",
  first_name: "first_name given_name forename student_first_name vorname prénom nombre nome voornaam",
  last_name:
    "last_name surname family_name student_last_name nachname nom nom_de_famille apellidos sobrenome apelido cognome achternaam",
};

export const LEARNER_NAMES = { learner: LEARNER, ability: "ability", ability_sd: "ability_sd ability_se" };

/** A column's name without its case, spaces and punctuation: "User ID" and user_id are one name. */
export function nameKey(name: string): string {
  return name.toLowerCase().replace(/[\p{P}\s]/gu, "");
}

export function nameKeys(names: string): string[] {
  return names
    .split(/\s+/)
    .filter(Boolean)
    .map((name) => name.replaceAll("_", ""));
}

/** Whether a name fits a pattern in which * is any text, whatever their letter case. */
export function matchesPattern(name: string, pattern: string): boolean {
  const parts = pattern.split("*").map((part) => part.replace(/[\\^$.+?()[\]{}|]/g, "\\$&"));
  return new RegExp(`^${parts.join(".*")}$`, "is").test(name);
}

const KNOWN = new Set([RESPONSE_NAMES, ITEM_NAMES, LEARNER_NAMES].flatMap(Object.values<string>).flatMap(nameKeys));

/** Whether a column of this name means anything, by custom or by the user's `--map`. */
export function isKnownName(name: string, map: Record<string, string> = {}): boolean {
  const key = nameKey(name);
  return (
    KNOWN.has(key) ||
    (key !== "" &&
      Object.values(map).some((columns) => [columns, ...columns.split("+")].some((column) => nameKey(column) === key)))
  );
}
