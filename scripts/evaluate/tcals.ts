/** Adaptive tests on the TCALS bank, beside jsCAT on the same simulated people: npx tsx scripts/evaluate/tcals.ts DATA */
import { randomLcg, randomNormal } from "d3-random";
import { mean, rootMeanSquare } from "../../src/maths/statistics.ts";
import { table } from "../../src/cli/table.ts";
import type { SelectionSettings } from "../../src/selection/selection.ts";
import type { Session } from "../../src/selection/session.ts";
import { loadJsCat } from "../bench/peers/jscat.ts";
import { candidate, jsCatTests, readTcals, sit as sitAll } from "./tests/sittings.ts";

const PEOPLE = 4000;
const LONGEST = 30;
const CLASS = 30;

const Cat = loadJsCat();
const random = randomLcg(0.3);
const items = readTcals(process.argv[2]);
const people = Array.from({ length: PEOPLE }, randomNormal.source(random)()).map((ability) =>
  candidate(items, ability, random),
);

/** Tests people `from` up to `to`, `together` of them at a time, under jsCAT's prior. */
function sit(settings: Partial<SelectionSettings>, from = 0, to = PEOPLE, together = 1): Session[] {
  return sitAll(items, people.slice(from, to), { score_prior: { mean: 0, sd: 1 }, ...settings }, random, together);
}

const meanLength = (sessions: Session[]): number => mean(sessions.map((session) => session.items.length));
const rmse = (sessions: Session[]): number =>
  rootMeanSquare(sessions.map((session, person) => session.ability.mean - people[person].ability));

function topCount(sessions: Session[]): number {
  const counts = items.map(() => 0);
  for (const session of sessions) for (const { item } of session.items) counts[item]++;
  return Math.max(...counts);
}

const traces = people.map(jsCatTests(items, LONGEST));

/** The mean length at which maximum information reaches an error, as its stopping rule is tightened step by step. */
function lengthFor(error: number, variable: boolean): number {
  let previous = { length: 0, error: 1 };
  for (let step = 1; step <= (variable ? 80 : LONGEST); step++) {
    const lengths = traces.map((trace) =>
      variable ? trace.findIndex(({ sd }) => sd <= 0.9 - step / 100) + 1 || LONGEST : step,
    );
    const point = {
      length: mean(lengths),
      error: Math.sqrt(mean(traces.map((trace, i) => (trace[lengths[i] - 1].score - people[i].ability) ** 2))),
    };
    const share = (previous.error - error) / (previous.error - point.error);
    if (point.error <= error) return previous.length + share * (point.length - previous.length);
    previous = point;
  }
  return NaN;
}

const rules: SelectionSettings["stop"][] = [
  { sd: 0.4, max_items: LONGEST },
  { sd: 0.3, max_items: LONGEST },
  { max_items: 5 },
  { max_items: 10 },
  { max_items: 15 },
];
const runs = rules.map((stop) => sit({ stop }));
const lengths = runs.map((sessions, rule) => {
  const peer = lengthFor(rmse(sessions), rules[rule].sd !== undefined);
  return [JSON.stringify(rules[rule]), rmse(sessions), meanLength(sessions), peer, meanLength(sessions) / peer];
});
console.log(table(["Stopping rule", "true error", "length", "jsCAT's length at that error", "ratio"], lengths));

const caps = [0.1, 0.2, 0.3, 0.5].map((cap) => {
  const settings = { stop: rules[1], max_exposure: cap };
  const all = sit(settings);
  const classes = (together: number): number =>
    Math.max(...Array.from({ length: 20 }, (_, n) => topCount(sit(settings, n * CLASS, (n + 1) * CLASS, together))));
  const sizes = all.map((session) => session.items.length);
  const cutShort = mean(all.map((session) => Number(session.end?.reason === "max_exposure")));
  return [
    cap,
    topCount(all) / PEOPLE,
    meanLength(all),
    Math.min(...sizes),
    Math.max(...sizes),
    rmse(all),
    cutShort,
    cap * CLASS,
    classes(1),
    classes(CLASS),
  ];
});
const capHeader = [
  "Cap",
  "top exposure",
  "length",
  "shortest",
  "longest",
  "true error",
  "cut short",
  "cap of 30",
  "in turn",
  "all at once",
];
console.log(`\n${table(capHeader, caps)}`);

const gaps = runs[1].slice(0, 1000).map((session) => {
  const cat = new Cat({ method: "EAP" });
  cat.updateAbilityEstimate(
    session.items.map(({ item }) => items[item]),
    session.items.map(({ score }) => score!),
  );
  return Math.abs(cat.theta - session.ability.mean);
});
console.log(`\nLargest gap from jsCAT's EAP, in ${gaps.length} tests: ${Math.max(...gaps).toExponential(1)} logits`);
