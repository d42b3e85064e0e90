import { gzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { itemwise, scratch } from "../support/cli.ts";
import { fakeReasoner, sendJson } from "../support/fake-reasoner.ts";
import { EPISODES_WANTED, SOLUTION, STEM, THINKING, TRACE } from "../support/worked-trace.ts";

const files = scratch();
const jsonl = (...records: object[]) => records.map((record) => `${JSON.stringify(record)}\n`).join("");
const parsed = (text: string) =>
  text
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
const sentences = [...THINKING.map(([, text]) => ({ text, part: "think" })), { text: SOLUTION, part: "answer" }];
const labelled = sentences.map((sentence, at) => ({ ...sentence, episode: EPISODES_WANTED[at] }));
const item = { id: "train", stem: STEM, traces: [{ model: "m", profile: "weak", text: TRACE }] };
const pointedAt = (url: string) => ({
  ITEMWISE_REASONER_URL: url,
  ITEMWISE_REASONER_MODEL: "a,b",
  ITEMWISE_CACHE: files.path("cache"),
});

test("split traces come back with episodes set and their other fields kept", async () => {
  const input = gzipSync(jsonl({ id: 7, stem: STEM, sentences }, { sentences: [] }));
  const { stdout, code } = await itemwise(["episodes", "-"], { input });
  expect([code, parsed(stdout)]).toEqual([0, [{ id: 7, stem: STEM, sentences: labelled }, { sentences: [] }]]);
});

test("items' traces are split and labelled, and --json is one document that reads back", async () => {
  const { stdout } = await itemwise([
    "episodes",
    files.write("items.jsonl", jsonl({ ...item, metadata: { sentences: [] } })),
    "--json",
  ]);
  const expected = [{ item: "train", stem: STEM, model: "m", profile: "weak", truncated: false, sentences: labelled }];
  expect(JSON.parse(stdout)).toEqual(expected);
  expect(parsed((await itemwise(["episodes", "-"], { input: stdout })).stdout)).toEqual(expected);
});

test("--trace colours one item's sentences, and a trace cannot send its own escapes", async () => {
  const input = jsonl(item, { id: "other", traces: [{ text: "Clear \x1b[2J it." }] });
  const { stdout } = await itemwise(["episodes", "-", "--trace", "--item", "other"], {
    input,
    env: { FORCE_COLOR: "1" },
  });
  expect(stdout.startsWith("other\n\x1b[")).toBe(true);
  expect(stdout).toContain("Clear \\x1b[2J it.");
  const plain = await itemwise(["episodes", "-", "--trajectory", "--item", "train"], {
    input,
    env: { FORCE_COLOR: "0" },
  });
  expect(plain.stdout.trim()).toBe(`train, m, weak\n${EPISODES_WANTED.join(" → ")}`);
});

test.each([
  [jsonl({ sentences }, { sentences: [{ text: "a", part: "thought" }] }), /standard input, line 2: sentences\.0\.part/],
  [`${jsonl({ sentences })}{"sentences": [`, /line 2: this is not valid JSON/],
  [jsonl({ id: "a", stem: STEM }), /no item has a trace.*ITEMWISE_REASONER_URL/],
])("bad input exits 2 with the place and the cause", async (input, message) => {
  const env = { ITEMWISE_REASONER_URL: "", ITEMWISE_REASONER_MODEL: "" };
  expect(await itemwise(["episodes", "-"], { input, env })).toMatchObject({
    code: 2,
    stderr: expect.stringMatching(message),
  });
});

test("missing traces are fetched once, across runs that the budget stops, and supplied ones are kept", async () => {
  const { url, requests } = await fakeReasoner();
  const run = (...options: string[]) =>
    itemwise(["episodes", "-", "--max-tokens", "60", ...options], {
      input: jsonl(item, { id: "new", stem: "2 + 2?" }),
      env: pointedAt(url),
    });
  expect(await run("--token-budget", "450")).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("Kept 3 of 8 traces"),
  });
  const { stdout, stderr } = await run();
  expect(stderr).toContain("Got 8 of 8 traces, for 500 new tokens");
  expect(
    parsed(stdout)
      .map((trace) => trace.model)
      .join(""),
  ).toBe("maaaabbbb");
  expect(requests).toHaveLength(8);
});

test("an unknown model is reported in the server's words, with the fix", async () => {
  const { url } = await fakeReasoner((response) => sendJson(response, { error: "no model a" }, 404));
  const { code, stderr } = await itemwise(["episodes", "-"], {
    input: jsonl({ id: "new", stem: "2 + 2?" }),
    env: pointedAt(url),
  });
  expect([code, stderr]).toEqual([2, expect.stringMatching(/404 .*no model a.*Check ITEMWISE_REASONER_URL/)]);
});
