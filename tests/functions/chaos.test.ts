import { randomInt, randomLcg } from "d3-random";
import { expect, test } from "vitest";
import { all, numberedItems, settled, useServer } from "../support/server.ts";

const server = useServer();
const ITEMS = 12;
const ROUNDS = Number(process.env.CHAOS_ROUNDS ?? 25);
const options = (...texts: string[]) => texts.map((text, index) => ({ key: "AB"[index], text }));

test("answers count once and by the last key while keys, settings, refits, backups and erasures go on at once", async () => {
  const source = randomLcg(Number(process.env.CHAOS_SEED ?? 1));
  const draw = (count: number) => randomInt.source(source)(count)();
  const item = () => `i${draw(ITEMS)}`;
  const bank = await server.bank(
    {},
    numberedItems(ITEMS, () => ({ options: options("right", "wrong"), answer: "A" })),
  );
  const sent = new Map<string, number>();
  const answer = (learner: string, id: string) => {
    sent.set(id, (sent.get(id) ?? 0) + 1);
    return { id: crypto.randomUUID(), learner, item: id, answer: "right" };
  };
  const actors = [
    async () => {
      const batch = Array.from({ length: 30 }, () => answer(`u${draw(200)}`, item()));
      const receipts = await Promise.all([bank.respond(batch), bank.respond(batch)]);
      expect(receipts[0].accepted + receipts[1].accepted).toBe(30);
    },
    async () => {
      const asker = { learner: `t${draw(5)}`, session: `s${draw(3)}` };
      const [served] = (await bank.next(asker)).items;
      if (served) await bank.next({ ...asker, response: answer(asker.learner, served.id) });
    },
    async () => {
      await bank.next({ learner: "leaver", response: { item: "spare", score: 1 } });
      await bank.erase("leaver");
    },
    () => bank.change(item(), { answer: "AB"[draw(2)] }),
    () => bank.change(item(), { options: draw(2) ? options("right", "wrong") : options("wrong", "right") }),
    () => bank.configure({ mode: draw(2) ? "practice" : "assessment" }),
    () => bank.recalibrate(),
    () => bank.send("POST", "/backups"),
    () => Promise.all([bank.send("GET", "/responses"), bank.send("GET", "/learners"), bank.status()]),
  ];
  await Promise.all(
    actors.map(async (act) => {
      for (let round = 0; round < ROUNDS; round++) await act();
    }),
  );

  await bank.submit(numberedItems(ITEMS, () => ({ answer: "right" })));
  await expect.poll(async () => (await bank.status()).recalibration?.state).toBe("done");
  const total = [...sent.values()].reduce((sum, count) => sum + count);
  expect((await settled(bank)).responses).toBe(total + ROUNDS);
  const items = (await all(bank.items())).slice(0, ITEMS);
  expect(new Map(items.map(({ id, responses }) => [id, responses]))).toEqual(sent);
  for (const { learner } of await all(bank.learners())) {
    for (const session of (await bank.learner(learner)).sessions)
      expect((await bank.session(learner, session)).items.filter(({ score }) => score === 0)).toEqual([]);
  }
  expect(server.log).not.toContain("Error");
});
