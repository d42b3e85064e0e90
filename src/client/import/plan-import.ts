import { numberRepeats } from "../../formats/number-repeats.ts";
import type { Contents, FileResponse } from "../../formats/read.ts";
import type { Item } from "../../records/item.ts";
import type { BankClient } from "../bank.ts";
import { ItemwiseError } from "../transport.ts";
import { joinItems, type Joining } from "./join-items.ts";
import { inTurn, outgoingItems, outgoingResponses, type Numbering } from "./outgoing.ts";
import { planItems } from "./plan-items.ts";
import { askAboutResponses, ResponseTally, type Target } from "./plan-responses.ts";
import type { ImportChoices, ImportPlan } from "./plan.ts";

export interface PlanOptions extends ImportChoices {
  /** The read option of the same name. */
  itemPrefix?: string;
  onProgress?: (records: number) => void;
  newNumbering?: () => Numbering;
}

async function targetOf(bank: BankClient, traces: boolean): Promise<Target> {
  try {
    const { responses, xapi_home_page: homePage } = await bank.status();
    const target: Target = { bank, items: new Map(), responses, homePage };
    for await (const item of bank.items({ traces })) target.items.set(item.id, item);
    return target;
  } catch (error) {
    if (error instanceof ItemwiseError && error.status === 404) return { items: new Map(), responses: 0 };
    throw error;
  }
}

/** Passes batches on, and notes the items that they name. */
async function* naming(batches: AsyncIterable<FileResponse[]>, named: Set<string>): typeof batches {
  for await (const batch of batches) {
    // Copied, as an id cut from the file's text would keep its whole chunk in memory.
    for (const { item } of batch) if (!named.has(item)) named.add(structuredClone(item));
    yield batch;
  }
}

/**
 * Says what importing a file would do, and changes nothing. The bank need not exist. The file is read to its end, so a
 * fault on its last line is found before its first is imported; `open` is called again if its items go by other ids.
 */
export async function planImport(
  open: () => Promise<Contents>,
  bank: BankClient,
  {
    itemPrefix: prefix = "",
    onProgress,
    newNumbering = numberRepeats,
    match,
    join,
    replace,
    add,
    retake,
  }: PlanOptions = {},
): Promise<ImportPlan> {
  const file = await open();
  const target = await targetOf(bank, file.kind === "items" && file.items.some(({ traces }) => traces));
  const newPlan = (matched: ImportPlan["matched"] = []): ImportPlan => ({
    kind: file.kind,
    choices: { match, join, replace, add, retake },
    records: 0,
    added: 0,
    duplicates: 0,
    replaced: 0,
    rejected: 0,
    leading_duplicates: 0,
    rejections: [],
    new_items: 0,
    matched,
    changed_items: [],
    renamed: [],
    home_page: target.homePage,
    questions: [],
  });
  let plan = newPlan();

  if (file.kind === "learners") {
    const fresh = new Set(file.learners.map(({ learner }) => learner));
    if (target.bank) for await (const { learner } of bank.learners()) fresh.delete(learner);
    return { ...plan, records: file.learners.length, added: fresh.size, duplicates: file.learners.length - fresh.size };
  }
  if (file.kind === "items") {
    const { matched, question } = joinItems(
      { items: file.items, holds: "questions", prefix },
      target.items,
      plan.choices,
    );
    plan = { ...newPlan(matched), records: file.items.length, questions: question ? [question] : [] };
    planItems(outgoingItems(file.items, plan), target.items, plan);
    return plan;
  }

  const count = async (batches: AsyncIterable<FileResponse[]>): Promise<ResponseTally> => {
    const tally = new ResponseTally(plan);
    await inTurn(outgoingResponses(batches, plan, newNumbering()), async (batch) => {
      await tally.add(batch, target);
      onProgress?.(plan.records);
    });
    return tally;
  };
  const named = new Set<string>();
  let tally = await count(naming(file.batches, named));
  const described = new Map(file.items.map((item) => [item.id, item]));
  const ids = new Set([...[...described.keys()].filter((id) => named.has(id)), ...named]);
  const items = [...ids].map((id): Item => described.get(id) ?? { id });
  const joining: Joining = { items, holds: file.quiz ? "results" : "log", prefix };
  const { matched, question } = joinItems(joining, target.items, plan.choices);
  if (matched.length > 0) {
    plan = newPlan(matched);
    tally = await count(((await open()) as typeof file).batches);
  }
  if (question) plan.questions.push(question);
  const joined = outgoingItems(items, plan);
  plan.new_items = joined.filter(({ id }) => !target.items.has(id)).length;
  await askAboutResponses({ ...joining, items: joined }, tally, target, plan);
  plan.changes_nothing =
    plan.leading_duplicates === plan.records &&
    !file.voids?.length &&
    plan.home_page === target.homePage &&
    joined.every(({ id }) => target.items.get(id)?.submitted);
  return plan;
}
