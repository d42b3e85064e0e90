import fc from "fast-check";
import { expect, test } from "vitest";
import { rootMeanSquare } from "../../src/maths/statistics.ts";
import { itemwise, scratch } from "../support/cli.ts";
import { all, numberedItems, refitted, useServer } from "../support/server.ts";
import { simulatedLog } from "../support/simulated-log.ts";

const server = useServer();
const files = scratch();
const run = (args: string[], input?: string) => itemwise(args, { env: server.env, input });
const importing = async (file: string, bank: string, ...more: string[]) =>
  JSON.parse((await run(["import", file, "--bank", bank, "--json", ...more])).stdout);

test("a log makes its bank and items; importing it again adds nothing, and a longer one only what is new", async () => {
  const { truth, responses } = simulatedLog(300, 12);
  const log = `learner,item,score\n${responses.map(({ learner, item, score }) => `${learner},${item},${score}\n`).join("")}u0,i0,1\n`;
  expect(await importing(files.write("log.csv", log), "log", "--mode", "assessment")).toMatchObject({
    accepted: 3601,
    duplicates: 0,
  });
  const bank = server.client().bank("log");
  const items = await all(bank.items());
  expect(
    rootMeanSquare(truth.map(({ id, b }) => items.find((item) => item.id === id)!.difficulty.mean - b)),
  ).toBeLessThan(0.35);
  expect((await bank.next({ learner: "new" })).items).toHaveLength(1);

  expect(await importing(files.path("log.csv"), "log")).toMatchObject({ accepted: 0, duplicates: 3601 });
  expect(await all(bank.items())).toEqual(items);
  expect(await importing(files.write("longer.csv", `${log}u0,i0,1\n`), "log")).toMatchObject({
    accepted: 1,
    duplicates: 3601,
  });
  expect(await bank.status()).toMatchObject({ mode: "assessment", responses: 3602, pending: 0 });
});

test("a log gives its topics to items without any, and overwrites nothing", async () => {
  const bank = await server.bank({}, [
    { id: "a", topics: ["mine"] },
    { id: "b", stem: "Kept" },
  ]);
  await run(
    ["import", "-", "--bank", bank.name],
    "learner,item,score,topic\nu,a,1,theirs\nu,b,1,theirs\nu,c,0,theirs\n",
  );
  expect(await all(bank.items())).toMatchObject([
    { topics: ["mine"] },
    { stem: "Kept", topics: ["theirs"] },
    { submitted: true, topics: ["theirs"] },
  ]);
});

test("rows that were also sent live count once, even two at the same moment", async () => {
  const bank = await server.bank();
  const at = "2027-01-02T10:00:00Z";
  await bank.respond([0, 1].map((score) => ({ id: `live-${score}`, learner: "u", item: "q", score, at })));
  const log = files.write("twins.csv", `learner,item,score,at\nu,q,0,${at}\nu,q,1,${at}\nu,q,1,${at}\n`);
  expect(await importing(log, bank.name)).toMatchObject({ accepted: 1, duplicates: 2 });
});

test("a rejected row is named by its line, and the rest are taken", async () => {
  const { code, stderr } = await run(
    ["import", "-", "--bank", "rows"],
    "id,learner,item,score\n1,u,q,1\n1,u,q,0\n2,u,q,0\n",
  );
  expect(code).toBe(2);
  expect(stderr).toMatch(/standard input, line 3: .*conflict/);
  expect((await server.client().bank("rows").status()).responses).toBe(2);
});

test("a file that cannot be read makes no bank, and a missing server or key says what to do", async () => {
  expect(await run(["import", "-", "--bank", "never"], "learner,item,score\nu,q,7\n")).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("line 2"),
  });
  expect(await server.client().banks()).not.toContain("never");
  const keyless = await itemwise(["export", "--bank", "b", "--data", files.path("none")], {
    env: { ITEMWISE_API_KEY: "" },
  });
  expect(keyless).toMatchObject({ code: 2, stderr: expect.stringContaining("ITEMWISE_API_KEY") });
  expect(await run(["export", "--bank", "never"])).toMatchObject({
    code: 2,
    stdout: "",
    stderr: expect.stringMatching(/no bank .* `itemwise import`/),
  });
});

test.each(["csv", "jsonl.gz", "json"])("export then import as %s reproduces a bank", async (ending) => {
  const name = fc.oneof(
    fc.string({ unit: "grapheme", minLength: 1 }),
    fc.constantFrom("=1+1", "007", "NA", "a,b", '"', "-", "<b>x</b>"),
  );
  const [ids, learners] = fc.sample(fc.uniqueArray(name, { minLength: 12, maxLength: 12 }), {
    seed: ending.length,
    numRuns: 2,
  });
  const items = ids.map((id, n) => ({
    id,
    stem: `=${id}\n?`,
    options: [
      { key: "A", text: "yes" },
      { key: "B", text: "no" },
    ],
    answer: "A",
    topics: [learners[n]],
    ...(n === 0 && {
      retired: true,
      parameters: { a: 1.2, b: -0.4 },
      traces: [{ model: "m", text: "Think." }],
      metadata: { n: [1] },
    }),
  }));
  const outcomes = [
    { score: 0.5 },
    { correct: false },
    { answer: "B" },
    { marks: -1, max_marks: 3, min_marks: -1 },
    { omitted: true },
  ];
  const responses = Array.from({ length: 144 }, (_, n) => ({
    learner: learners[n % 12],
    item: ids[Math.floor(n / 12)],
    ...outcomes[n % 5],
    ...(n % 2 ? { id: `e${n}` } : { at: new Date(1e12 + n).toISOString(), time_ms: 1000 + n }),
  }));
  const original = await server.bank({}, items);
  expect(await original.respond(responses)).toMatchObject({ accepted: 144 });
  const copy = server.client().bank(`copy-${ending}`);
  for (const what of ["items", "responses"]) {
    expect((await run(["export", what, "--bank", original.name, "--out", files.path(`${what}.${ending}`)])).code).toBe(
      0,
    );
    expect(await importing(files.path(`${what}.${ending}`), copy.name)).toMatchObject({ kind: what, rejected: 0 });
  }
  expect(await all(copy.items({ traces: true }))).toMatchObject(items.map((item) => ({ ...item, responses: 12 })));
  expect(await copy.respond(responses)).toEqual({ accepted: 0, duplicates: 144, rejected: [] });
});

test("estimates and learners carry over to a new bank as starting beliefs", async () => {
  const original = await server.bank({ mode: "assessment" }, numberedItems(12));
  await original.respond(simulatedLog(100, 12).responses);
  await refitted(original);
  for (const what of ["estimates", "learners"]) {
    const { stdout } = await run(["export", what, "--bank", original.name]);
    expect((await run(["import", "-", "--bank", "started", "--mode", "assessment"], stdout)).code).toBe(0);
  }
  const copy = server.client().bank("started");
  for (const read of [
    async (bank: typeof copy) => (await bank.item("i3")).difficulty,
    async (bank: typeof copy) => (await bank.learner("u7")).ability,
  ]) {
    const [was, is] = [await read(original), await read(copy)];
    expect(is.mean).toBeCloseTo(was.mean, 2);
    expect(is.sd).toBeCloseTo(was.sd, 1);
  }
});
