/** Records what this version stores, for later versions to open. Once for each format: npx tsx tests/stored/record.ts N */
import { execFileSync } from "node:child_process";
import { mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { zipSync } from "fflate";
import { statusWhen } from "../../src/cli/connect.ts";
import { SAMPLE } from "../../src/cli/demo/sample-bank.ts";
import { packagePath } from "../../src/cli/package-path.ts";
import { BIN } from "../support/cli.ts";
import { Server } from "../support/server.ts";
import { BANKS, contentsOf } from "./contents.ts";

const server = await new Server({ ITEMWISE_EMBEDDER: "off" }).start();
process.on("exit", () => server.child!.kill());
const items = SAMPLE.filter((_, n) => n % 5 === 0).map(({ item }) => item);
const [practice, exam] = BANKS.map((name) => server.client().bank(name));
const answer = (n: number) => "ABCD"[(n * n + (n >> 2)) % 4];

await practice.configure({ shards: 2, target_success: 0.8 });
await practice.submit([
  ...items,
  { id: "traced", stem: "What is 6 × 7?", answer: "42", traces: [{ text: "Six sevens. The answer is 42." }] },
]);
const webhook = await practice.webhooks.add({ url: "https://receiver.invalid/hook", events: ["item.failed"] });
const responses = Array.from({ length: 300 }, (_, n) => ({
  ...(n % 3 ? { id: `event-${n}` } : { at: new Date(Date.UTC(2027, 0, 1) + 60_000 * n).toISOString() }),
  learner: n % 2 ? "keen" : `学生-${n % 14}`,
  item: items[(7 * n + (n >> 3)) % items.length].id,
  answer: answer(n),
  time_ms: 4000 + 97 * n,
}));
await practice.respond(responses);
await practice.change(items[0].id, { answer: items[0].answer === "A" ? "B" : "A" });
await practice.retire(items[1].id);
await practice.erase("学生-2");
await practice.void(responses[1]);
responses[4].answer = responses[4].answer === "A" ? "B" : "A";
await practice.respond(responses[4], { replace: true });
await practice.setCohorts("keen", ["7b"]);
const input = `id,learner,item,score,hints\nimported,keen,${items[2].id},1,1\n`;
execFileSync(process.execPath, [BIN, "import", "-", "--bank", "practice", "--add"], {
  input,
  env: { ...process.env, ...server.env },
});

await exam.configure({ mode: "assessment", stop: { max_items: 4, cut: 0 }, max_exposure: 0.9 });
await exam.submit(items.map((item, n) => ({ ...item, parameters: { a: 1.2, b: n / 4 - 1.5, c: 0.2 } })));
for (const [learner, session, answers] of [
  ["ada", "first", 4],
  ["ada", "retake", 4],
  ["ben", "open", 2],
] as const) {
  let reply = await exam.next({ learner, session });
  for (let n = 0; n < answers && !reply.done; n++)
    reply = await exam.next({ learner, session, response: { item: reply.items[0].id, answer: answer(n) } });
}
while ((await practice.item("traced")).prior.source !== "predictor") await sleep(100);
for (const bank of [practice, exam])
  await statusWhen(bank, ({ pending, refit }) => pending === 0 && refit.state === "idle");
await sleep(5000);

const files: Record<string, Uint8Array> = {};
for (const bank of BANKS) {
  const file = join(server.data, `${bank}.gz`);
  execFileSync(process.execPath, [BIN, "backup", file, "--bank", bank], { env: { ...process.env, ...server.env } });
}
const expected = {
  banks: { practice: await contentsOf(practice), exam: await contentsOf(exam) },
  key: (await server.client().createKey({ bank: "exam", scope: "read" })).key,
  webhook: webhook.id,
  sent: responses,
};
await server.stop();
for (const name of readdirSync(server.data, { recursive: true, encoding: "utf8" }))
  if (statSync(join(server.data, name)).isFile()) files[name] = readFileSync(join(server.data, name));
files["expected.json"] = Buffer.from(JSON.stringify(expected));
mkdirSync(packagePath("tests/fixtures/stored"), { recursive: true });
writeFileSync(
  packagePath(`tests/fixtures/stored/format-${Number(process.argv[2])}.zip`),
  zipSync(files, { level: 9 }),
  { flag: "wx" },
);
await server.remove();
