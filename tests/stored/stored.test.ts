import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { unzipSync } from "fflate";
import { expect, onTestFinished, test } from "vitest";
import { packagePath } from "../../src/cli/package-path.ts";
import { correlation, mean } from "../../src/maths/statistics.ts";
import { itemwise } from "../support/cli.ts";
import { all, refitted, Server, settled } from "../support/server.ts";
import { BANKS, contentsOf } from "./contents.ts";

const folder = packagePath("tests/fixtures/stored");

/** What a bank works out from its log, and so may put right. */
const ESTIMATES = [
  "difficulty",
  "discrimination",
  "guessing",
  "level",
  "prior",
  "flags",
  "mean_ability",
  "ability",
  "p_correct",
  "p_mastered",
  "next_review_at",
  "due_at",
  "learned",
];

/** What was stored, without the estimates. Counts, text and tests' scores must stay. */
function stored(json: string) {
  return JSON.parse(json, (name, value) => {
    if (ESTIMATES.includes(name)) return undefined;
    if (name === "topics" && typeof value[0] === "object")
      return expect.arrayContaining(value.map(({ state: _, ...topic }: any) => expect.objectContaining(topic)));
    return typeof value === "number" && !Number.isInteger(value)
      ? expect.closeTo(value, name === "time_ms" ? -3 : 4)
      : value;
  });
}

test.each(readdirSync(folder))("the data folder and the backups in %s open whole, and go on working", async (name) => {
  const server = new Server();
  onTestFinished(() => server.remove());
  for (const [file, bytes] of Object.entries(unzipSync(readFileSync(join(folder, name))))) {
    mkdirSync(dirname(join(server.data, file)), { recursive: true });
    writeFileSync(join(server.data, file), bytes);
  }
  const expected = stored(readFileSync(join(server.data, "expected.json"), "utf8"));
  const client = (await server.start()).client();
  expect(await server.client(expected.key).banks()).toEqual(["exam"]);
  expect(await client.bank("practice").webhooks.list()).toMatchObject([{ id: expected.webhook }]);

  for (const origin of ["the folder", "backups"]) {
    for (const bank of BANKS) {
      if (origin === "backups") {
        await client.bank(bank).delete();
        expect((await itemwise(["restore", join(server.data, `${bank}.gz`)], { env: server.env })).code).toBe(0);
      }
      expect(await contentsOf(client.bank(bank)), `${bank} from ${origin}`).toMatchObject(expected.banks[bank]);
    }
    const practice = client.bank("practice");
    // Format 1 took this log's order for a loss from practice.
    expect((await refitted(practice)).learned.practice_gain).toBeGreaterThanOrEqual(0);
    expect(await contentsOf(practice)).toMatchObject(expected.banks.practice);
    const answered = (await all(practice.items())).filter(({ responses }) => responses > 10);
    const lastToFirst = (await all(practice.responses())).filter((response) => !response.void).reverse();
    const scores = [...new Map(lastToFirst.map((one) => [`${one.learner} ${one.item}`, one])).values()];
    const missed = answered.map(({ id }) => mean(scores.flatMap(({ item, score }) => (item === id ? 1 - score! : []))));
    expect(
      correlation(
        missed,
        answered.map(({ difficulty }) => difficulty.mean),
      ),
    ).toBeGreaterThan(0.8);
    expect(await practice.respond(expected.sent)).toEqual({
      accepted: 0,
      duplicates: expected.sent.length,
      rejected: [],
    });
    await practice.next({ learner: "keen", response: { item: "traced", answer: "42" } });
    expect((await settled(practice)).responses).toBe(expected.banks.practice.status.responses + 1);
    const open = expected.banks.exam.sessions.find(({ session }: { session: string }) => session === "open");
    expect((await client.bank("exam").next({ learner: "ben" })).items[0].id).toBe(open.items.at(-1).id);
  }
});
