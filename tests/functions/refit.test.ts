import { expect, test } from "vitest";
import { mean, rootMeanSquare } from "../../src/maths/statistics.ts";
import { designLog } from "../../src/simulation/designs/designs.ts";
import { itemwise } from "../support/cli.ts";
import { all, refitted, useServer } from "../support/server.ts";

const server = useServer();
const log = designLog("by-total", 7);
const responses = log.rows.map(({ learner, item, score }) => ({
  id: "1",
  learner: `u${learner}`,
  item: `i${item}`,
  score,
}));

async function errorOf(bank: Awaited<ReturnType<typeof server.bank>>) {
  const items = await all(bank.items());
  return rootMeanSquare(items.map(({ id, difficulty }) => difficulty.mean - log.difficulties[Number(id.slice(1))]));
}

test("when the import of a file that is sorted by score returns, the bank has put itself right", async () => {
  const rows = responses.map(({ learner, item, score }, row) =>
    [learner, item, score, row % 30 < 15 ? "a" : "b"].join(),
  );
  const input = ["learner,item,score,cohort", ...rows].join("\n");
  expect((await itemwise(["import", "-", "--bank", "sorted"], { env: server.env, input })).code).toBe(0);
  const bank = server.client().bank("sorted");
  expect(await bank.status()).toMatchObject({ refit: { state: "idle", unread: 0 }, recalibration: null });
  expect(await errorOf(bank)).toBeLessThan(0.2);

  const sheets = new Map<string, string>();
  for (const { learner, score } of responses) sheets.set(learner, `${sheets.get(learner) ?? ""}${score}`);
  const abilities = new Map<string, number[]>();
  for (const { learner, ability } of await all(bank.learners()))
    abilities.set(sheets.get(learner)!, [...(abilities.get(sheets.get(learner)!) ?? []), ability.mean]);
  const identical = [...abilities.values()].filter(({ length }) => length > 1);
  expect(identical.length).toBeGreaterThan(10);
  for (const same of identical) expect(Math.max(...same) - Math.min(...same)).toBeLessThan(0.01);
});

test("counts stay exact through kills during a refit that the bank began itself", async () => {
  const bank = await server.bank();
  for (const part of [responses.slice(0, 3000), responses.slice(3000)]) {
    await bank.respond(part);
    // On a busy machine a whole refit can pass between two looks.
    await expect.poll(async () => (await bank.status()).refit.state, { interval: 1 }).not.toBe("due");
    await server.stop("SIGKILL");
    await server.start();
  }
  expect(await refitted(bank)).toMatchObject({ responses: 6000, learners: 400 });
  expect((await all(bank.items())).map((item) => item.responses)).toEqual(log.difficulties.map(() => 400));
  expect(await errorOf(bank)).toBeLessThan(0.2);
});

test("a bank with a cut says when its scale takes hold, and keeps it for an abler cohort", async () => {
  const bank = await server.bank({ mode: "assessment", stop: { cut: 0 } });
  expect(await bank.status()).toMatchObject({ scale: "held", scale_held_at: null });
  await bank.respond(responses);
  expect((await refitted(bank)).scale_held_at).toEqual(expect.any(String));
  expect(await errorOf(bank)).toBeLessThan(0.2);
  const level = async () => mean((await all(bank.items())).map(({ difficulty }) => difficulty.mean));
  const before = await level();
  await bank.respond(responses.slice(3000).map((response) => ({ ...response, learner: `later-${response.learner}` })));
  expect((await refitted(bank)).learned.learner_mean).toBeGreaterThan(0.15);
  expect(await level()).toBeCloseTo(before, 1);

  await bank.configure({ scale: "floating" });
  expect(await refitted(bank)).toMatchObject({ scale: "floating", scale_held_at: null });
  expect(await level()).toBeLessThan(before - 0.15);
});

test("guessing can be given alone, and fixes nothing else", async () => {
  const bank = await server.bank({}, [{ id: "q", parameters: { c: 0.25 } }]);
  const item = await bank.item("q");
  expect(item).toMatchObject({ guessing: 0.25, parameters: { c: 0.25 }, prior: { source: "default" } });
  expect(item.difficulty.sd).toBeGreaterThan(1);
  await expect(bank.submit([{ id: "r", parameters: { a: 1 } }])).rejects.toThrow(/parameters\.b: is missing/);
});

test("a held scale does not keep a mistake that has been put right", async () => {
  const bank = await server.bank({ mode: "assessment", stop: { cut: 0 } });
  await bank.respond(responses.map((response) => ({ ...response, score: response.score / 2 })));
  await refitted(bank);
  await bank.respond(responses, { replace: true });
  expect((await refitted(bank)).learned.learner_mean).toBeCloseTo(0, 0);
  expect(await errorOf(bank)).toBeLessThan(0.3);
});

test("learners' given starts set the scale, and one learner without a start does not move it", async () => {
  const bank = await server.bank();
  await bank.respond(responses);
  await refitted(bank);
  const copy = await server.bank();
  const starts = (await all(bank.learners())).slice(1);
  await copy.startLearners(
    starts.map(({ learner, ability }) => ({ learner, ability: { ...ability, mean: ability.mean + 1.5 } })),
  );
  await copy.respond(responses);
  await refitted(copy);
  const level = async (one: typeof bank) => mean((await all(one.items())).map(({ difficulty }) => difficulty.mean));
  expect((await level(copy)) - (await level(bank))).toBeCloseTo(1.5, 0);
});

test("a list of last year's learners shows how they did then", async () => {
  const bank = await server.bank();
  const at = new Date(Date.now() - 365 * 86_400_000).toISOString();
  await bank.respond(responses.map((response) => ({ ...response, at })));
  await refitted(bank);
  expect(mean((await all(bank.learners())).map(({ ability }) => ability.mean))).toBeCloseTo(0, 1);
});
