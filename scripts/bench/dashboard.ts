/**
 * The dashboard at 10,000 and 100,000 items, with five responses an item. The baseline is to page through GET /items,
 * as a table that sorts in the browser must. Run `npm run build` first.
 */
import { setTimeout as sleep } from "node:timers/promises";
import { randomLcg } from "d3-random";
import { QUESTIONS } from "../../src/cli/demo/sample-bank.ts";
import { table } from "../../src/cli/table.ts";
import { Itemwise, type BankClient } from "../../src/client/index.ts";
import { launchChromium } from "../chromium.ts";
import { KEY, withWorker } from "./support/workers.ts";

const SIZES = [10_000, 100_000];
const RESPONSES_EACH = 5;
const BASELINE = "Baseline: list every item";

interface Timing {
  ms: number;
  /** The longest that another request to the bank took meanwhile. */
  held: number;
}

async function fill(bank: BankClient, size: number): Promise<void> {
  const random = randomLcg(1);
  await bank.configure();
  await bank.submit(
    Array.from({ length: size }, (_, index) => {
      const [topic, , stem, ...texts] = QUESTIONS[index % QUESTIONS.length];
      const options = texts.map((text, option) => ({ key: "ABCD"[option], text }));
      return {
        id: `item-${index}`,
        stem: `${stem} (${index})`,
        options,
        answer: "A",
        topics: [`${topic} ${index % 7}`],
      };
    }),
  );
  await bank.respond(
    Array.from({ length: RESPONSES_EACH * size }, (_, index) => ({
      id: String(index),
      learner: `u${Math.floor(index / 100)}`,
      item: `item-${index % size}`,
      correct: random() < 0.6,
      time_ms: Math.round(5000 + 20_000 * random()),
    })),
  );
  while ((await bank.status()).pending > 0) await sleep(100);
  // The bank saves its states once it is idle.
  await sleep(4000);
}

async function timed(bank: BankClient, work: () => Promise<unknown>): Promise<Timing> {
  const timing = { ms: 0, held: 0 };
  const began = performance.now();
  const watch = async (): Promise<void> => {
    for (; timing.ms === 0; await sleep(10)) {
      const asked = performance.now();
      await bank.item("item-0");
      timing.held = Math.max(timing.held, performance.now() - asked);
    }
  };
  await Promise.all([work().finally(() => (timing.ms = performance.now() - began)), watch()]);
  return timing;
}

async function measure(url: string, size: number): Promise<Map<string, Timing>> {
  const bank = new Itemwise({ url, key: KEY }).bank("bench");
  await fill(bank, size);
  const browser = await launchChromium();
  const page = await browser.newPage();
  const shows = (text: string): Promise<unknown> =>
    page.waitForFunction((wanted) => document.querySelector("main")?.textContent.includes(wanted), text);
  const jobs: Record<string, () => Promise<unknown>> = {
    async [BASELINE]() {
      const ids: string[] = [];
      for await (const { id } of bank.items()) ids.push(id);
    },
    "Overview, first time": () => bank.overview(),
    "Overview, again": () => bank.overview(),
    "Sort by difficulty": () => bank.search({ sort: "difficulty", offset: size / 2 }),
    "Sort by id, first time": () => bank.search({ sort: "id" }),
    "Flagged items": () => bank.search({ status: "flagged" }),
    "Search the text": () => bank.search({ q: "right triangle" }),
    "Its next page": () => bank.search({ q: "right triangle", offset: 50 }),
    async "An item's history, from the whole log"() {
      while ((await bank.history(`item-${size - 1}`)).progress < 1);
    },
    "Chromium: load the item table": () =>
      page.goto(`${url}/#page=items&key=${KEY}`, { waitUntil: "commit" }).then(() => shows("item-49")),
    "Chromium: sort it": () =>
      page.evaluate(() => void (location.hash = "page=items&order=desc")).then(() => shows(`item-${size - 1}`)),
  };
  const timings = new Map<string, Timing>();
  try {
    for (const [name, job] of Object.entries(jobs)) timings.set(name, await timed(bank, job));
  } finally {
    await browser.close();
  }
  return timings;
}

const results: Map<string, Timing>[] = [];
for (const size of SIZES) results.push(await withWorker("wrangler.toml", ({ url }) => measure(url, size)));
const [small, large] = results;
console.log(
  table(
    ["", "ms at 10,000", "ms at 100,000", "growth", "times as fast", "longest wait for others, ms"],
    Array.from(large, ([name, { ms, held }]) => [
      name,
      small.get(name)!.ms.toFixed(0),
      ms.toFixed(0),
      (ms / small.get(name)!.ms).toFixed(1),
      (large.get(BASELINE)!.ms / ms).toFixed(1),
      held.toFixed(0),
    ]),
  ),
);
