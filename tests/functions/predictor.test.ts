import { expect, test, vi } from "vitest";
import { correlation, mean } from "../../src/maths/statistics.ts";
import type { BankClient, ItemView } from "../../src/client/index.ts";
import { itemFeatures } from "../../src/coldstart/features/item-features.ts";
import { trainPredictor } from "../../src/coldstart/predictors/train.ts";
import { predictorViewSchema } from "../../src/coldstart/views.ts";
import { PATIENCE, receiver, scored } from "../support/receiver.ts";
import { all, numberedItems, useServer } from "../support/server.ts";
import { templatedCourse } from "../support/templated-course.ts";
import { wordedItems } from "../support/worded-items.ts";

const server = useServer();

/** Waits until all is folded, scored and trained. Most of that is the pause before a training, so tests share it. */
function atRest(bank: BankClient) {
  return vi
    .waitFor(async () => {
      expect((await bank.status()).pending).toBe(0);
      expect((await bank.scoring()).jobs.queued).toBe(0);
      const view = await bank.predictor();
      expect(view.state).toBe("idle");
      return view;
    }, PATIENCE)
    .then((view) => predictorViewSchema.parse(view));
}

const agreement = (views: ItemView[], truth: Map<string, number>) =>
  correlation(
    views.map(({ prior }) => prior.mean),
    views.map(({ id }) => truth.get(id)!),
  );

test("answered items train the predictor, which gives the others their priors and is then held to account", async () => {
  const { items, truth, answers } = wordedItems(100);
  const bank = await server.bank({ mode: "assessment" }, items);
  expect(await atRest(bank)).toMatchObject({ kind: "starter", validated: false, training: null });
  const hook = await receiver(bank, ["item.scored"]);
  await bank.respond(answers(items.slice(0, 70), 40));
  const view = await atRest(bank);
  expect(view).toMatchObject({
    kind: "bank",
    validated: true,
    training: { promoted: true, measured: expect.toSatisfy((count) => count > 65) },
    before_responses: null,
  });
  expect(view.held_out!.r2).toBeGreaterThan(0.5);
  expect(view.worth_responses).toBeGreaterThan(5);

  await server.stop("SIGKILL");
  await server.start();
  await bank.submit({ id: "late", stem: "Prove by induction a bound on the variance of the 7 pens and coins." });
  expect((await hook.event("item.scored", "late")).data).toMatchObject({ level: "hard", prior: { validated: true } });
  const fresh = (await all(bank.items())).slice(70, 100);
  expect(agreement(fresh, truth)).toBeGreaterThan(0.75);
  expect(Math.max(...fresh.map(({ prior }) => prior.sd))).toBeLessThan(1.4);
  const hardest = fresh.reduce((a, b) => (a.prior.mean > b.prior.mean ? a : b));
  expect((await hook.event("item.scored", hardest.id)).data.prior.source).toBe("predictor");

  await bank.respond(answers(items.slice(70), 40));
  const { before_responses: record } = await atRest(bank);
  expect(record!.points.find(({ id }) => id === hardest.id)!.predicted.mean).toBe(hardest.prior.mean);
  expect(record).toMatchObject({
    items: expect.toSatisfy((count) => count > 27),
    spearman: expect.toSatisfy((rank) => rank > 0.5),
  });
  expect(server.log).not.toMatch(/error|exception/i);
});

/** A class of N(0, 1) learners answers each of these items in turn. */
function answersTo({ course, random, normal }: ReturnType<typeof templatedCourse>, items: number, learners: number) {
  const abilities = Array.from({ length: learners }, () => normal());
  return course.slice(0, items).flatMap(({ item, difficulty }) =>
    abilities.map((ability, n) => ({
      learner: `u${n}`,
      item: item.id,
      correct: random() < 1 / (1 + Math.exp(difficulty - ability)),
    })),
  );
}

test("a log that arrives easy items first is not trained on, or flagged from, until it is whole", async () => {
  const made = templatedCourse("numbers");
  const bank = await server.bank(
    { mode: "assessment" },
    made.course.map(({ item }) => item),
  );
  await scored(bank);
  const hook = await receiver(bank, ["item.flagged"]);
  const log = answersTo(made, 120, 60);
  for (let sent = 0; sent < log.length; sent += 600) await bank.respond(log.slice(sent, sent + 600));
  expect((await atRest(bank)).training!.measured).toBeGreaterThan(110);
  expect(hook.events().length).toBeLessThanOrEqual(3);
});

test.concurrent(
  "when only a course's first third is answered, the rest get priors that are wide and not validated",
  async () => {
    const made = templatedCourse("numbers");
    const bank = await server.bank(
      { mode: "assessment" },
      made.course.map(({ item }) => item),
    );
    await bank.respond(answersTo(made, 40, 150));
    await atRest(bank);
    const rest = (await all(bank.items())).slice(40);
    const covered = rest.map(({ prior }, at) =>
      Number(Math.abs(prior.mean - made.course[40 + at].difficulty) < 1.645 * prior.sd),
    );
    expect(mean(covered)).toBeGreaterThan(0.85);
    expect(rest.filter(({ prior }) => prior.validated)).toEqual([]);
  },
);

test.concurrent("labels alone train it too", async () => {
  const { items, truth } = wordedItems(80);
  const labelled = items.map((item, n) => (n < 60 ? { ...item, label: 500 + 100 * truth.get(item.id)! } : item));
  const bank = await server.bank({}, labelled);
  expect(await atRest(bank)).toMatchObject({ kind: "bank", training: { labelled: 60, measured: 0 } });
  const views = await all(bank.items());
  expect(agreement(views.slice(60), truth)).toBeGreaterThan(0.75);
  // No learner has yet shown what the labels are worth.
  for (const { prior } of views) expect(prior.sd).toBeGreaterThan(0.8);
});

test.concurrent(
  "where the text says nothing, no predictor is promoted and the priors stay the bank's own",
  async () => {
    const { items, answers } = wordedItems(80, { silent: true });
    const bank = await server.bank({ mode: "assessment" }, items);
    await bank.respond(answers(items.slice(0, 70), 30));
    expect(await atRest(bank)).toMatchObject({
      validated: false,
      training: { promoted: false },
      worth_responses: null,
    });
    expect(await bank.item("w75")).toMatchObject({ level: null, prior: { source: "default" } });
  },
);

test.concurrent(
  "an uploaded model gives priors until it is removed, and a file that is no model is refused",
  async () => {
    const { items, truth } = wordedItems(80);
    const examples = items
      .slice(0, 60)
      .map((item) => ({ features: itemFeatures(item, []), target: 50 + 10 * truth.get(item.id)! }));
    const { model } = trainPredictor(examples);
    const bank = await server.bank({}, items.slice(60));
    await atRest(bank);
    await bank.uploadPredictor(model);
    expect(await atRest(bank)).toMatchObject({ kind: "uploaded", uploaded: true, validated: false });
    const views = await all(bank.items());
    expect(agreement(views, truth)).toBeGreaterThan(0.75);
    for (const { prior } of views) expect(Math.abs(prior.mean)).toBeLessThan(2);

    const refusal = await bank.uploadPredictor({ ...model, version: 0 }).catch(({ message }) => message);
    expect(refusal).toMatch(/^version: .*Train the model again/);
    await bank.uploadPredictor(null);
    expect(await atRest(bank)).toMatchObject({ kind: "starter", uploaded: false });
    expect((await bank.item("w60")).prior.source).toBe("default");
  },
);

test("bare ids make no jobs", async () => {
  const bank = await server.bank({}, numberedItems(2000));
  expect(await bank.scoring()).toMatchObject({ jobs: { queued: 0, scored: 0 }, inference: null });
});
