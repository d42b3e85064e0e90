import { expect, test } from "vitest";
import type { BankClient } from "../../src/client/index.ts";
import { itemwise } from "../support/cli.ts";
import { all, numberedItems, useServer } from "../support/server.ts";

const server = useServer();
const items = (count: number) => numberedItems(count, () => ({ parameters: { a: 2, b: 0 }, answer: "yes" }));

async function sit(bank: BankClient, learner: string, session: string, answer: string) {
  let reply = await bank.next({ learner, session });
  for (let step = 0; step < 50 && !reply.done; step++)
    reply = await bank.next({ learner, session, response: { item: reply.items[0].id, answer } });
}

test.each(["finished", "abandoned"])(
  "a token for a test that was %s takes no answer from the one under way",
  async (state) => {
    const bank = await server.bank({ mode: "assessment", stop: { max_items: 2 } }, items(20));
    if (state === "finished") await sit(bank, "u", "mock", "yes");
    else await bank.next({ learner: "u", session: "mock", candidates: ["i0"] });
    const { token } = await bank.token({ learner: "u", session: "mock" });
    const [{ id: item }] = (await bank.next({ learner: "u", session: "final", exclude: ["i0"] })).items;
    await server.client(token).bank(bank.name).next();
    const reply = await bank.next({ learner: "u", response: { item, answer: "yes" } });
    expect(reply).toMatchObject({ session: "final", done: false });
    expect((await bank.session("u", "final")).items[0]).toMatchObject({
      id: item,
      score: 1,
      answer: "yes",
      scored: true,
    });
  },
);

test("a test takes 700 long typed answers, and its record gives them back", async () => {
  const bank = await server.bank({ mode: "assessment", stop: { max_items: 700 } }, items(700));
  const essay = (id: string) => id.padEnd(4000, "é");
  for (let section = 0; section < 7; section++) {
    const { items: served } = await bank.next({ learner: "u", count: 100 });
    const receipt = await bank.respond(served.map(({ id }) => ({ learner: "u", item: id, answer: essay(id) })));
    expect(receipt.accepted).toBe(100);
  }
  const record = await bank.session("u", "default");
  expect(record).toMatchObject({ length: 700, done: true, reason: "max_items" });
  expect(record.items.every(({ id, answer }) => answer === essay(id))).toBe(true);
});

test("every test's result is listed once, in pages of any size, and exported", async () => {
  const bank = await server.bank({ mode: "assessment", stop: { cut: 0 } }, items(30));
  for (const learner of ["ann", "bob", "cy", "gone"])
    for (const [session, answer] of [
      ["mock", "no"],
      ["final & last", "yes"],
    ])
      await sit(bank, learner, session, answer);
  await bank.next({ learner: "late", session: "mock" });
  await bank.erase("gone");

  const listed = await all(bank.sessions());
  expect(listed).toHaveLength(7);
  for (const { learner, session, ...result } of listed.filter(({ done }) => done)) {
    expect(result).toMatchObject({ reason: "cut", cut: 0, decision: session === "mock" ? "fail" : "pass" });
    expect(await bank.session(learner, session)).toMatchObject(result);
  }
  expect(listed.find(({ learner }) => learner === "late")).toMatchObject({
    score: null,
    decision: null,
    length: 0,
    done: false,
  });
  expect(await all(bank.sessions({ session: "final & last" }))).toHaveLength(3);

  const paged = [];
  for (let cursor = ""; cursor !== null;) {
    const { body } = await server.call("GET", `/v1/banks/${bank.name}/sessions?limit=1&cursor=${cursor}`);
    paged.push(...body.sessions);
    cursor = body.cursor;
  }
  expect(new Set(paged)).toEqual(new Set(listed));

  const { stdout } = await itemwise(["export", "sessions", "--bank", bank.name, "--url", server.url], {
    env: server.env,
  });
  const lines = stdout.trim().split("\n");
  expect(lines).toHaveLength(8);
  expect(lines[0]).toMatch(/^learner,session,score,standard_error,decision,length,reason/);
  expect(stdout).toMatch(/^ann,mock,-[\d.]+,[\d.]+,fail,\d+,cut,/m);
});

test("the prior can be set, and given back to the population", async () => {
  const bank = await server.bank({ mode: "assessment", score_prior: { mean: 2, sd: 0.8 } }, items(5));
  await bank.next({ learner: "u", session: "set" });
  await bank.configure({ score_prior: null });
  await bank.next({ learner: "u", session: "unset" });
  expect((await bank.session("u", "set")).prior).toEqual({ mean: 2, sd: 0.8 });
  expect((await bank.session("u", "unset")).prior).toEqual({ mean: 0, sd: 1 });
});

test("a testlet column makes sets, which are served in the file's order", async () => {
  const bank = await server.bank({ mode: "assessment" });
  const input = "id,stem,testlet\nz,First?,river\nlone,Alone?,\ny,Second?,river\nx,Third?,river\n";
  await itemwise(["import", "-", "--bank", bank.name, "--url", server.url], { input, env: server.env });
  const { items: served } = await bank.next({ learner: "u", count: 4, content: true });
  expect(served.map(({ id, set }) => `${id}:${set}`).join()).toContain("z:river,y:river,x:river");
});

test("an item that is flagged as mis-keyed leaves tests until the flag is dismissed", async () => {
  const options = ["A", "B", "C", "D"].map((key) => ({ key, text: key }));
  const sound = numberedItems(12, (n) => ({ parameters: { a: 2, b: n / 4 - 1.5 } }));
  const bank = await server.bank({ mode: "assessment" }, [...sound, { id: "wrong", options, answer: "A" }]);
  const ask = async (learner: string) => (await bank.next({ learner, candidates: ["wrong"] })).items.length;
  expect(await ask("early")).toBe(1);
  await bank.respond(
    Array.from({ length: 300 }, (_, n) => {
      const [learner, ability] = [`u${n}`, ((n * 7) % 20) / 5 - 2];
      const answers = sound.map(({ id, parameters }) => ({ learner, item: id, correct: parameters!.b < ability }));
      return [...answers, { learner, item: "wrong", answer: ability > -0.5 ? "B" : "ACD"[n % 3] }];
    }).flat(),
  );
  await expect.poll(() => ask("early")).toBe(0);
  expect(await ask("late")).toBe(0);
  await bank.change("wrong", { dismissed: ["mis_keyed"] });
  expect(await ask("late")).toBe(1);
});
