import { expect, test } from "vitest";
import { lines } from "../formats/reading.ts";
import { itemwise } from "../support/cli.ts";
import { all, useServer } from "../support/server.ts";

const server = useServer();
const SHEET = lines("Name,Q1,Q2", "Anna,1,0", "Bo,0,0", "Cy,1,1");

async function newBank() {
  const bank = await server.bank();
  const run = (args: string[], input?: string) => itemwise([...args, "--bank", bank.name], { env: server.env, input });
  const marks = async () =>
    (await all(bank.responses())).map((one) => `${one.learner} ${one.item} ${one.void ? "void" : one.score}`).sort();
  return { bank, run, marks };
}

test("a sheet with one mark and one name mended is put right, and each import can be undone", async () => {
  const { bank, run, marks } = await newBank();
  await run(["import", "-"], SHEET);
  const mended = SHEET.replace("Bo,0,0", "Bo,1,0").replace("Anna", "Hannah");
  const asked = await run(["import", "-"], mended);
  expect(asked.stderr).toMatch(/It is a correction: --replace[^]*The file has the right name: --replace/);
  expect((await run(["import", "-", "--replace"], mended)).code).toBe(0);
  const renamed = ["Bo Q2 0", "Cy Q1 1", "Cy Q2 1", "Hannah Q1 1", "Hannah Q2 0"];
  expect(await marks()).toEqual(["Bo Q1 1", ...renamed]);
  expect(await bank.status()).toMatchObject({ learners: 3, responses: 6 });

  await run(["import", "-"], mended);
  expect(JSON.parse((await run(["imports", "--json"])).stdout).imports).toMatchObject([{ changed: 2 }, { changed: 6 }]);
  await run(["undo"]);
  expect(await marks()).toEqual(["Bo Q1 0", ...renamed]);
  expect((await run(["undo"])).stdout).toContain("Removed 2 items");
  expect(await bank.status()).toMatchObject({ items: 0, learners: 0, responses: 0 });
  expect(await run(["undo"])).toMatchObject({ code: 2, stderr: expect.stringContaining("no import to undo") });
  await run(["import", "-"], SHEET);
  expect(await all(bank.items())).toMatchObject([{ responses: 3 }, { responses: 3 }]);
});

test("undoing another quiz's questions gives back the items and their scores", async () => {
  const { bank, run, marks } = await newBank();
  await run(["import", "-"], lines("id,question,answer", "Q1,Which metal is liquid?,mercury", "Q2,What is 6 x 7?,42"));
  await run(["import", "-"], SHEET);
  const before = await marks();
  const other = lines("id,question,answer", "Q1,Who wrote Emma?,Austen", "Q3,What is 6 x 8?,48");
  await run(["import", "-", "--replace", "--match", "none"], other);
  expect(await marks()).toContain("Anna Q1 void");
  await bank.change("Q1", { topics: ["added since"] });
  await run(["undo"]);
  expect(await marks()).toEqual(before);
  expect(await all(bank.items())).toMatchObject([
    { stem: "Which metal is liquid?", answer: "mercury", topics: ["added since"], responses: 3 },
    { id: "Q2" },
  ]);
  const first = (await all(bank.imports())).at(-1)!;
  expect((await run(["undo", first.id])).stdout).toContain("Kept 2 items");
});

test("commands void, merge, remove and delete, and ask before what cannot be undone", async () => {
  const { bank, run, marks } = await newBank();
  await bank.respond(
    ["a q 1", "a q 2", "b r 1"]
      .map((text) => text.split(" "))
      .map(([learner, item, id]) => ({ learner, item, id, score: 1 })),
  );
  expect(await run(["void", "a", "q"])).toMatchObject({ code: 2, stderr: expect.stringMatching(/Name one.*1.*2/) });
  await run(["void", "a", "q", "2"]);
  await run(["merge", "b", "--from", "a"]);
  expect((await run(["remove", "r"])).code).toBe(2);
  expect(await marks()).toEqual(["b q 1", "b q void", "b r 1"]);
  await run(["remove", "r", "--yes"]);
  expect(await marks()).toEqual(["b q 1", "b q void"]);
  expect(await run(["delete"])).toMatchObject({ code: 2, stderr: expect.stringContaining("1 item, 1 learner") });
  await run(["delete", "--yes"]);
  expect(await server.client().banks()).not.toContain(bank.name);
});

test("a voiding statement in an imported file voids its answer, wherever that stands", async () => {
  const { run, marks } = await newBank();
  const [actor, verbs] = [{ mbox: "mailto:a@x" }, "http://adlnet.gov/expapi/verbs"];
  const answer = (id: string) => ({
    id,
    actor,
    verb: { id: `${verbs}/answered` },
    object: { id },
    result: { score: { scaled: 1 } },
  });
  const voiding = { actor, verb: { id: `${verbs}/voided` }, object: { objectType: "StatementRef", id: "s1" } };
  await run(["import", "-"], JSON.stringify([voiding, answer("s1"), answer("s2")]));
  expect(await marks()).toEqual(["a@x s1 void", "a@x s2 1"]);
});
