import type { ItemView } from "../../api/items.ts";
import type { ResponseCheck } from "../../api/responses.ts";
import { listed } from "../../formats/files/summary.ts";
import type { FileResponse } from "../../formats/read.ts";
import { counted } from "../../records/text.ts";
import { hash53 } from "../../records/hash.ts";
import type { Item } from "../../records/item.ts";
import { scoreOf } from "../../records/outcome.ts";
import type { BankClient } from "../bank.ts";
import { placeOf, type Joining } from "./join-items.ts";
import { isUndated, withoutPlace } from "./outgoing.ts";
import { ANOTHER_QUIZ, isOtherQuestion } from "./plan-items.ts";
import { MOST_REJECTIONS, type ImportPlan } from "./plan.ts";
import { AnswerSheets, MOST_SEARCHED, renamedLearners } from "./renamed-learners.ts";

/** The bank as it stands. */
export interface Target {
  bank?: BankClient;
  items: Map<string, ItemView>;
  responses: number;
  homePage?: string;
}

const NO_KEY: ResponseCheck = {
  status: "refused",
  detail: "answer: the bank has no key to grade it by. Import the items first.",
};
const TWICE: ResponseCheck = { status: "refused", detail: "id: an earlier row has this id and another outcome." };

/** What the bank says of each response. It is asked only about those that it could know something of. */
async function checked(
  batch: FileResponse[],
  { bank, items, responses }: Target,
  replace?: boolean,
): Promise<ResponseCheck[]> {
  const ungraded = (response: FileResponse): boolean => scoreOf(response) === undefined;
  const asked = batch.map((response) => items.has(response.item) && (responses > 0 || ungraded(response)));
  const checks = (await bank?.check(batch.filter((_, index) => asked[index]).map(withoutPlace), { replace })) ?? [];
  let next = 0;
  return batch.map((response, index) =>
    asked[index] ? checks[next++] : ungraded(response) ? NO_KEY : { status: "new" },
  );
}

/** Counts a file's responses by what the bank would do with them, and keeps what the questions below rest on. */
export class ResponseTally {
  /** Responses by a learner who has answered that item before. */
  repeats = 0;
  /** Undated rows that differ from the stored response in their place. */
  differing = 0;
  readonly differences: string[] = [];
  readonly sheets = new AnswerSheets();
  readonly known = new Set<string>();
  /** How many new responses each learner has. */
  readonly rows = new Map<string, number>();
  private readonly outcomes = new Map<number, number>();

  constructor(private readonly plan: ImportPlan) {}

  async add(batch: FileResponse[], target: Target): Promise<void> {
    const { plan } = this;
    for (const [index, stored] of (await checked(batch, target, plan.choices.replace)).entries()) {
      const response = batch[index];
      const { status, detail } =
        stored.status === "new" || stored.status === "repeat" ? this.inFile(response, stored) : stored;
      if (stored.status === "duplicate" && plan.leading_duplicates === plan.records) plan.leading_duplicates++;
      if (++plan.records <= MOST_SEARCHED && target.responses > 0) {
        this.sheets.add(response);
        if (stored.status !== "new") this.known.add(response.learner);
        else this.rows.set(response.learner, (this.rows.get(response.learner) ?? 0) + 1);
      }
      if (status === "repeat") this.repeats++;
      if (status === "conflict" && isUndated(response) && this.differing++ < MOST_REJECTIONS)
        this.differences.push(`${response.learner} on ${response.item}`);
      if (status === "duplicate") plan.duplicates++;
      else if (status === "new" || status === "repeat") plan.added++;
      else if (status === "conflict" && plan.choices.replace) plan.replaced++;
      else if (plan.rejected++ < MOST_REJECTIONS) plan.rejections.push({ line: response.line, detail: detail! });
    }
  }

  /** A file may have an id of its own twice. */
  private inFile(response: FileResponse, check: ResponseCheck): ResponseCheck {
    const { id, learner, item } = response;
    if (id === undefined || id.startsWith("#")) return check;
    const key = hash53(id, hash53(learner, hash53(item)));
    const outcome = scoreOf(response) ?? hash53(response.answer!);
    const first = this.outcomes.get(key);
    if (first === outcome) return { status: "duplicate" };
    if (first !== undefined) return this.plan.choices.replace ? { status: "conflict" } : TWICE;
    if (this.outcomes.size < MOST_SEARCHED) this.outcomes.set(key, outcome);
    return check;
  }
}

/** Asks before a file's results are counted for another quiz's questions, or a pupil's twice. `items` have the bank's ids. */
export async function askAboutResponses(
  { items, holds, prefix }: Joining,
  tally: ResponseTally,
  target: Target,
  plan: ImportPlan,
): Promise<void> {
  if (plan.choices.add || holds === "questions") return;
  const sameQuiz = { label: "It is the same quiz", choices: { add: true } };
  const stored = ({ id }: Item): ItemView | undefined => target.items.get(id);
  const reworded = holds === "results" ? items.filter((item) => isOtherQuestion(item.stem, stored(item)?.stem)) : [];
  // Only a question's number ties these results to the bank's item.
  const byNumber =
    holds === "results" &&
    items.every(({ id, stem }) => stem === undefined && placeOf(id, prefix) !== undefined) &&
    !plan.matched.some(({ by }) => by !== "id");

  if (reworded.length > 0 && plan.duplicates + plan.replaced === 0) {
    const text = `The bank has other questions under these ids: ${listed(reworded.map(({ id }) => id))}.`;
    plan.questions.push({ kind: "other_text", text, answers: [ANOTHER_QUIZ, sameQuiz] });
  } else if (tally.differing > 0 && !plan.choices.replace) {
    const examples = listed(tally.differences.slice(0, 3)) + (tally.differing > 3 ? ", …" : "");
    plan.questions.push({
      kind: "other_outcomes",
      text: `The bank has another outcome for ${counted(tally.differing, "response")} (${examples}), and the file has no dates to tell them apart. Is it a correction, or another quiz?`,
      answers: [
        { label: "It is a correction", choices: { replace: true } },
        ANOTHER_QUIZ,
        { label: "It is the same quiz, sat again", needs: "retake" },
        { label: "They are other learners with the same ids", needs: "learnerPrefix" },
        { label: "Keep the bank's outcomes, and add only what is new", choices: { add: true } },
      ],
    });
  } else if (
    byNumber &&
    plan.duplicates + plan.replaced === 0 &&
    tally.repeats * 2 > plan.records &&
    !plan.choices.retake
  ) {
    const text = `These learners have already answered questions numbered ${listed(items.map(({ id }) => id))}. Is this the same quiz, or another?`;
    plan.questions.push({ kind: "sat_again", text, answers: [ANOTHER_QUIZ, sameQuiz] });
  }

  const newcomers = [...tally.sheets.sheets.keys()].filter((learner) => !tally.known.has(learner));
  if (plan.duplicates === 0 || newcomers.length === 0 || Math.max(plan.records, target.responses) > MOST_SEARCHED)
    return;
  plan.renamed = await renamedLearners(tally.sheets, newcomers, new Set(items.map(({ id }) => id)), target.bank!);
  if (plan.renamed.length === 0) return;
  if (plan.choices.replace) {
    // Once the learners have been merged, their rows are already there.
    const rows = plan.renamed.reduce((sum, { to }) => sum + tally.rows.get(to)!, 0);
    [plan.added, plan.duplicates] = [plan.added - rows, plan.duplicates + rows];
    return;
  }
  plan.questions.push({
    kind: "renamed",
    text: `The bank has the same answers under a name that the file lacks: ${listed(plan.renamed.map(({ from, to }) => `${to} as ${from}`))}. They would count twice.`,
    answers: [
      { label: "The file has the right name", choices: { replace: true } },
      { label: "They are different people", choices: { add: true } },
    ],
  });
}
