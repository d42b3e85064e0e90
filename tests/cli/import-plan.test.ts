import { expect, test } from "vitest";
import { importFile, planImport, type PlanOptions } from "../../src/client/import-file.ts";
import type { BankClient } from "../../src/client/index.ts";
import { blobSource, readAny } from "../../src/formats/read.ts";
import { lines } from "../formats/reading.ts";
import { itemwise, scratch } from "../support/cli.ts";
import { all, settled, useServer } from "../support/server.ts";

const server = useServer();
const files = scratch();
const run = (args: string[], input?: string) => itemwise(args, { env: server.env, input });

/** Plans an import, and carries it out unless the plan asks something. */
async function bring(bank: BankClient, text: string, options: PlanOptions = {}) {
  const open = () => readAny("file", blobSource(new Blob([text])), options);
  const plan = await planImport(open, bank, options);
  const asks = plan.questions.map(({ kind }) => kind);
  if (asks.length > 0) return { ...plan, asks };
  const result = await importFile(
    await open(),
    async () => bank,
    () => {},
    plan,
  );
  expect(result).toMatchObject({
    accepted: plan.added + plan.replaced,
    duplicates: plan.duplicates,
    rejected: plan.rejected,
  });
  await settled(bank);
  return { ...plan, asks };
}

const counts = async (bank: BankClient) =>
  Object.fromEntries((await all(bank.items())).map(({ id, responses }) => [id, responses]));

const QUESTIONS = lines("id,question,answer", "q1,Which metal is liquid?,mercury", "q2,What is 6 x 7?,42");
const GIFT = "::metal::Which metal is liquid?{=mercury}\n\n::product::What is 6 x 7?{#42}\n";
const SHEET = lines("Name,Q1,Q2", "Anna,1,0", "Bo,0,0", "Cy,1,1");
const moodle = (day: number) =>
  lines("Email address,State,Completed,Q. 1 /1.00,Q. 2 /1.00", `a@x,Finished,${day} May 2024 9:00 AM,1.00,0.00`);

test("a dry run says what would happen, and makes no bank", async () => {
  const { code, stdout } = await run(["import", "-", "--bank", "dry", "--dry-run"], SHEET);
  expect(code).toBe(0);
  expect(stdout).toContain("6 responses to add, 0 to replace, 0 already there, 0 to refuse.");
  expect(await server.client().banks()).not.toContain("dry");
});

test("a fault on a long file's last line stops it before its first is imported", async () => {
  const log = `learner,item,score\n${Array.from({ length: 9000 }, (_, n) => `u${n},q,1\n`).join("")}u,q,7\n`;
  expect((await run(["import", "-", "--bank", "late"], log)).code).toBe(2);
  expect(await server.client().banks()).not.toContain("late");
});

test("a plan's counts are the import's, refusals included", async () => {
  const bank = await server.bank({}, [{ id: "k", options: [{ key: "A", text: "x" }], answer: "A" }]);
  await bring(bank, "id,learner,item,score\n1,u,k,1\n2,u,k,1");
  const rows = ["1,u,k,1,", "2,u,k,0,", "3,u,k,,A", "3,u,k,,A", "4,u,k,,Z", "5,u,new,,A", "6,v,new,1,"];
  const plan = await bring(bank, lines("id,learner,item,score,answer", ...rows));
  expect(plan).toMatchObject({ added: 2, duplicates: 2, rejected: 3, new_items: 1 });
  expect(plan.rejections.map(({ line }) => line)).toEqual([3, 6, 7]);
});

test("another quiz's questions never take the place of answered ones unasked", async () => {
  const bank = await server.bank();
  await bring(bank, QUESTIONS);
  await bring(bank, SHEET);
  const other = files.write(
    "other.csv",
    lines("id,question,answer", "q1,Who wrote Emma?,Austen", "q2,What is 6 x 8?,48"),
  );
  const { code, stderr } = await run(["import", other, "--bank", bank.name]);
  expect(code).toBe(2);
  expect(stderr).toMatch(/replace 2 items.*6 responses would stop counting[^]*--item-prefix TEXT[^]*--replace/);
  expect(await bank.item("q1")).toMatchObject({ answer: "mercury", responses: 3 });

  expect(await bring(bank, QUESTIONS.replace("metal", "metall"))).toMatchObject({ asks: [], changed_items: ["q1"] });
  expect((await bring(bank, QUESTIONS.replace("42", "48"))).asks).toEqual(["items_replaced"]);
  expect(await bring(bank, `${QUESTIONS.replace("42", "48")}q3,More?,yes`, { add: true })).toMatchObject({ added: 1 });
  expect((await run(["import", other, "--bank", bank.name, "--item-prefix", "books/"])).code).toBe(0);
  expect(await counts(bank)).toEqual({ q1: 3, q2: 3, q3: 0, "books/q1": 0, "books/q2": 0 });
  expect((await run(["import", other, "--bank", bank.name, "--replace"])).code).toBe(0);
  expect((await bank.item("q1")).answer).toBe("Austen");
});

const FORM = lines(
  "Timestamp,Username,What is 6 x 7?,What is 6 x 7? [Score],Which metal is liquid?,Which metal is liquid? [Score]",
  "2024/05/01 9:00:00 AM,a@x,41,0.00 / 1,Hg,1.00 / 1",
);

test.each([
  ["id", QUESTIONS, moodle(1), {}],
  ["text", GIFT, FORM, {}],
  ["position", GIFT, moodle(1), { match: "position" as const }],
])(
  "results and questions are joined by %s, in either order and every time",
  async (by, questions, results, choices) => {
    for (const [first, second] of [
      [questions, results],
      [results, questions],
    ]) {
      const bank = await server.bank();
      await bring(bank, first);
      if (by === "position") expect((await bring(bank, second)).asks).toEqual(["position"]);
      expect((await bring(bank, second, choices)).matched).toMatchObject([{ by }, { by }]);
      for (const again of [first, second])
        expect(await bring(bank, again, choices)).toMatchObject({ added: 0, asks: [] });
      const items = await all(bank.items());
      expect(items.map(({ answer, responses }) => `${answer} ${responses}`).sort()).toEqual(["42 1", "mercury 1"]);
      const right = (await all(bank.responses())).find(({ marks }) => marks === 1)!;
      expect((await bank.item(right.item)).answer).toBe("mercury");
    }
  },
);

test("in a larger bank, the user says where a quiz's questions start", async () => {
  const bank = await server.bank({}, [{ id: "older", stem: "Old?" }]);
  await bring(bank, GIFT);
  expect((await bring(bank, moodle(1))).questions[0].text).toContain('--join "Q. 1=ID"');
  await run(["import", "-", "--bank", bank.name, "--match", "position", "--join", "Q. 1=metal"], moodle(1));
  expect(await counts(bank)).toEqual({ older: 0, metal: 1, product: 1 });
});

test("next week's sheet with the same headings is asked about, and each answer keeps it whole", async () => {
  const bank = await server.bank();
  await bring(bank, SHEET);
  const next = SHEET.replace("Bo,0,0", "Bo,1,0");
  const { questions } = await bring(bank, next);
  expect(questions).toMatchObject([{ text: expect.stringMatching(/Bo on Q1.*a correction, or another quiz/) }]);
  expect(await bring(bank, next, { itemPrefix: "w2/" })).toMatchObject({ added: 6, new_items: 2 });
  expect(await bring(bank, next, { retake: "June" })).toMatchObject({ added: 6, new_items: 0 });
  expect(await bring(bank, next, { retake: "June" })).toMatchObject({ duplicates: 6 });
  expect(await bring(bank, next, { add: true })).toMatchObject({ duplicates: 5, rejected: 1 });
});

test("a dated report by the same learners may be another quiz, and a longer export is not", async () => {
  const bank = await server.bank();
  await bring(bank, moodle(1));
  expect((await bring(bank, moodle(8))).asks).toEqual(["sat_again"]);
  expect(await bring(bank, moodle(8) + moodle(1))).toMatchObject({ asks: [], added: 2, duplicates: 2 });
});

test("a mended name does not double its pupil, and a latecomer is added", async () => {
  const bank = await server.bank();
  await bring(bank, SHEET);
  expect(await bring(bank, SHEET.replace("Anna", "Hannah"))).toMatchObject({
    asks: ["renamed"],
    renamed: [{ from: "Anna", to: "Hannah" }],
  });
  expect(await bring(bank, `${SHEET}Di,1,0`)).toMatchObject({ asks: [], added: 2 });
  const mended = `${SHEET.replace("Anna", "Hannah")}Di,1,0`;
  expect(await bring(bank, mended, { replace: true })).toMatchObject({ added: 0, duplicates: 8 });
});

test("xAPI accounts of two platforms stay apart, by file and by route", async () => {
  const bank = await server.bank();
  const statement = (homePage: string, day: number) => ({
    actor: { account: { homePage, name: "7" } },
    verb: { id: "http://adlnet.gov/expapi/verbs/answered" },
    object: { id: "q" },
    result: { success: true },
    timestamp: `2024-05-0${day}T09:00:00Z`,
  });
  await bring(bank, JSON.stringify([statement("https://one.example", 1)]));
  await bank.send("POST", "/xapi/statements", [
    statement("https://two.example", 2),
    statement("http://one.example/", 3),
  ]);
  await bring(bank, JSON.stringify([statement("https://two.example", 4)]));
  const learners = (await all(bank.learners())).map(({ learner, responses }) => `${learner}: ${responses}`);
  expect(learners.sort()).toEqual(["7 at two.example: 2", "7: 2"]);
});

test.each(["csv", "jsonl"])(
  "an export of answers as %s has their grades, and brings back no void score",
  async (format) => {
    const items = [
      { id: "a", answer: "yes" },
      { id: "b", answer: "no" },
    ];
    const bank = await server.bank({}, items);
    const typed = ["yes", "", "no", "yes"];
    await bank.respond(
      typed.flatMap((answer, n) => items.map(({ id }) => ({ id: "1", learner: `u${n}`, item: id, answer }))),
    );
    await bank.respond({ id: "1", learner: "ready", item: "b", score: 1 });
    await bank.change("b", { answer: "yes" });
    await settled(bank);
    const exported = async ({ name }: BankClient) =>
      (await run(["export", "responses", "--bank", name, "--format", format])).stdout;
    const text = await exported(bank);
    const fit = await run(["calibrate", "-"], text);
    expect(fit).toMatchObject({ code: 0, stderr: expect.stringContaining("Read 8 responses") });
    expect(await bring(bank, text)).toMatchObject({ added: 0, duplicates: 8 });

    for (const copy of [await server.bank(), await server.bank({}, await all(bank.items()))]) {
      await bring(copy, text);
      expect(await counts(copy)).toEqual(await counts(bank));
      expect(await all(copy.responses())).toEqual((await all(bank.responses())).filter((response) => !response.void));
    }
    const scores = (await all(bank.responses())).map(({ learner, item, score }) => `${learner}${item}${score}`);
    expect(scores.filter((entry) => entry.endsWith("1")).sort()).toEqual(["readyb1", "u0a1", "u0b1", "u3a1", "u3b1"]);
  },
);
