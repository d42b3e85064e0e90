import { expect, test } from "vitest";
import { importFile, planImport } from "../../src/client/import-file.ts";
import type { BankClient, Item, LearnerResponse } from "../../src/client/index.ts";
import { blobSource, readAny } from "../../src/formats/read.ts";
import { seededRandom } from "../../src/simulation/closed-loop/world.ts";
import { all, refitted, useServer } from "../support/server.ts";

const server = useServer();
const LETTERS = ["A", "B", "C", "D"];
const ITEMS: Item[] = Array.from({ length: 8 }, (_, n) => ({
  id: `q${n}`,
  stem: `Question ${n}`,
  options: LETTERS.map((key) => ({ key, text: `${key}${n}` })),
  answer: LETTERS[n % 4],
  topics: [`t${n % 2}`],
}));

async function bring(bank: BankClient, records: object[]) {
  const open = () => readAny("file.jsonl", blobSource(new Blob(records.map((one) => `${JSON.stringify(one)}\n`))), {});
  const plan = await planImport(open, bank, { replace: true, match: "none" });
  const result = await importFile(
    await open(),
    async () => bank,
    () => {},
    plan,
  );
  return async () => result.import && bank.undo(result.import);
}

/** A class whose outcomes come as choices, as ready-made scores and as half marks, and of whom a third sit tests. */
async function answer(bank: BankClient, random: () => number) {
  const loose: LearnerResponse[] = [];
  for (let n = 0; n < 45; n++) {
    const [learner, ability] = [`u${n}`, 4 * random() - 2];
    const respond = (item: string) => {
      const index = Number(item.slice(1));
      const right = random() < 1 / (1 + Math.exp(index / 3 - 1.2 - ability));
      const answer = LETTERS[(index + (right ? 0 : 1 + Math.floor(3 * random()))) % 4];
      const outcomes = [{ answer }, { score: Number(right) }, { answer, score: right ? 1 : 0.5 }];
      return { id: "1", learner, item, ...outcomes[Math.floor(2.3 * random())] };
    };
    if (n % 3 > 0) loose.push(...ITEMS.map(({ id }) => respond(id)));
    else {
      // The bank's own choice is not seeded, so each turn has one candidate.
      const order = ITEMS.map(({ id }) => ({ id, place: random() })).sort((a, b) => a.place - b.place);
      let reply = await bank.next({ learner, candidates: [order[0].id] });
      for (let turn = 1; !reply.done; turn++)
        reply = await bank.next({ learner, response: respond(reply.items[0].id), candidates: [order[turn].id] });
    }
  }
  await bank.respond(loose);
}

/** Makes one edit at random, and gives the way to undo it. */
async function edit(bank: BankClient, random: () => number, step: number): Promise<() => Promise<unknown>> {
  const pick = <One>(list: One[]) => list[Math.floor(random() * list.length)];
  const stored = (await all(bank.responses())).filter((response) => !response.void);
  // A choice of an option that is gone would be refused if it were sent again.
  const offered = new Map((await all(bank.items())).map(({ id, options }) => [id, options?.map(({ key }) => key)]));
  const some = stored.filter(({ item, answer }) => random() < 0.2 && (!answer || offered.get(item)?.includes(answer)));
  const others = some.map(({ id, learner, item }) => ({
    id,
    learner,
    item,
    ...pick([{ answer: "B" }, { score: 0.25 }]),
  }));
  const item = await bank.item(pick(ITEMS).id);
  const change = async (patch: Partial<Item>) => {
    await bank.change(item.id, patch);
    const old = Object.fromEntries(Object.keys(patch).map((field) => [field, item[field as "id"] ?? null]));
    return () => bank.change(item.id, old);
  };
  const edits = [
    async () => (await bank.void(some), () => bank.respond(some, { replace: true })),
    async () => (await bank.respond(others, { replace: true }), () => bank.respond(some, { replace: true })),
    () => change({ answer: pick(LETTERS) }),
    () => change({ also_accept: [pick(LETTERS)] }),
    () => change({ options: item.options!.filter(({ key }) => key !== item.answer), answer: "none of these" }),
    () =>
      bring(bank, [
        ...others,
        ...some.map(({ item }, n) => ({
          id: "1",
          learner: `new${step}-${n % 9}`,
          item: pick([item, `x${step}`]),
          score: 1,
        })),
      ]),
    () =>
      bring(bank, [
        { id: item.id, stem: "Another", answer: pick(LETTERS), topics: ["t9"] },
        { id: `y${step}`, stem: "New" },
      ]),
    async () => {
      const { learner } = pick(stored);
      await bank.merge(`alias${step}`, learner);
      return () => bank.merge(learner, `alias${step}`);
    },
  ];
  return edits[step % edits.length]();
}

async function stateOf(bank: BankClient) {
  await refitted(bank);
  await bank.recalibrate();
  const { items: itemCount, learners: learnerCount, responses } = await refitted(bank);
  const [items, learners] = [await all(bank.items()), await all(bank.learners())];
  const sorted = (list: unknown[]) => list.map((one) => JSON.stringify(one)).sort();
  const exact = {
    counts: [itemCount, learnerCount, responses],
    items: items.map(({ id, stem, answer, options, topics, responses, choices }) => [
      [id, stem, answer, options, topics, responses],
      choices.map(({ count }) => count),
    ]),
    learners: sorted(learners.map(({ learner, responses }) => [learner, responses])),
    responses: sorted(
      (await all(bank.responses())).map((one) => [one.learner, one.item, one.answer, one.score, one.void]),
    ),
    tests: sorted(await all(bank.sessions())),
  };
  const estimates = new Map([
    ...items.map(({ id, difficulty }) => [id, difficulty.mean] as const),
    ...learners.map(({ learner, ability }) => [learner, ability.mean] as const),
  ]);
  return { exact, estimates };
}

test.each([1, 2])("a run of edits and their undoing gives back the bank (seed %i)", async (seed) => {
  const random = seededRandom(seed, "edits");
  const bank = await server.bank({ mode: "assessment", scale: "floating", stop: { max_items: 6, cut: 0 } }, ITEMS);
  await answer(bank, random);
  const before = await stateOf(bank);

  const undoings = [];
  const steps = Array.from({ length: 16 }, (_, step) => ({ step, place: random() })).sort((a, b) => a.place - b.place);
  for (const { step } of steps) undoings.push(await edit(bank, random, step));
  expect((await stateOf(bank)).exact).not.toEqual(before.exact);
  for (const undo of undoings.reverse()) await undo();

  const after = await stateOf(bank);
  expect(after.exact).toEqual(before.exact);
  for (const [id, estimate] of before.estimates)
    expect(Math.abs(after.estimates.get(id)! - estimate), id).toBeLessThan(0.05);
});
