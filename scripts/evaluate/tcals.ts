/** Adaptive tests on the TCALS bank, beside jsCAT on the same simulated people: npx tsx scripts/evaluate/tcals.ts DATA */
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { randomLcg, randomNormal } from "d3-random";
import Papa from "papaparse";
import { logistic } from "../../src/maths/logistic.ts";
import { mean, rootMeanSquare } from "../../src/maths/moments.ts";
import { table } from "../../src/cli/table.ts";
import { withDefaults } from "../../src/records/default-settings.ts";
import type { SelectionSettings } from "../../src/selection/selection.ts";
import type { Session } from "../../src/selection/session.ts";
import { LocalTutor } from "../../src/simulation/local-tutor.ts";
import { loadJsCat, type Zeta } from "../bench/peers/jscat.ts";

const PEOPLE = 4000;
const LONGEST = 30;
const CLASS = 30;

const Cat = loadJsCat();
const random = randomLcg(0.3);
const csv = readFileSync(join(process.argv[2], "known/tcals-3pl.csv"), "utf8");
const items = Papa.parse<Zeta>(csv, { header: true, dynamicTyping: true, skipEmptyLines: true }).data.map(
  ({ a, b, c }, id): Zeta => ({ id, a, b, c, d: 1 }),
);
const chance = ({ a, b, c }: Zeta, ability: number): number => c + (1 - c) * logistic(a * (ability - b));
/** Everyone's answer to every item is fixed beforehand, so both engines meet the very same people. */
const people = Array.from({ length: PEOPLE }, randomNormal.source(random)()).map((ability) => ({
  ability,
  scores: items.map((item) => Number(random() < chance(item, ability))),
}));

const GRID = Array.from({ length: 121 }, (_, k) => k / 10 - 6);
const CURVES = items.map((item) => GRID.map((ability) => chance(item, ability)));

/** jsCAT's choice after each run of scores. It has no randomness, and many people share a run. */
const picks = new Map<string, number>();

/** jsCAT picks by maximum information at the EAP. Gives the squared error and the posterior sd after each item. */
function maximumInformation({ ability, scores }: (typeof people)[number]): { error: number; sd: number }[] {
  const weights = GRID.map((point) => Math.exp(-0.5 * point * point));
  let theta = 0;
  let path = "";
  let left = items;
  return Array.from({ length: LONGEST }, () => {
    const id = picks.get(path) ?? new Cat({ method: "EAP", theta }).findNextItem(left, "MFI", false).nextStimulus.id;
    picks.set(path, id);
    path += scores[id];
    left = left.filter((item) => item.id !== id);
    CURVES[id].forEach((p, k) => (weights[k] *= scores[id] ? p : 1 - p));
    const mass = weights.reduce((sum, weight) => sum + weight);
    theta = weights.reduce((sum, weight, k) => sum + weight * GRID[k], 0) / mass;
    const variance = weights.reduce((sum, weight, k) => sum + weight * (GRID[k] - theta) ** 2, 0) / mass;
    return { error: (theta - ability) ** 2, sd: Math.sqrt(variance) };
  });
}

/** Tests people `from` up to `to`, `together` of them at a time. */
function sit(settings: Partial<SelectionSettings>, from = 0, to = PEOPLE, together = 1): Session[] {
  const tutor = new LocalTutor(withDefaults({ mode: "assessment", ...settings }), random, 1000);
  for (const { id, a, b, c } of items) tutor.specify(id, { parameters: { a, b, c } });
  for (let first = from; first < to; first += together) {
    let room = Array.from({ length: together }, (_, seat) => first + seat);
    while (room.length > 0) {
      room = room.filter((person) => {
        const [served] = tutor.next(person).items;
        if (served) tutor.respond(person, { item: served.item, score: people[person].scores[served.item] });
        return served;
      });
    }
  }
  return people.slice(from, to).map((_, seat) => tutor.session(from + seat));
}

const meanLength = (sessions: Session[]): number => mean(sessions.map((session) => session.items.length));
const rmse = (sessions: Session[]): number =>
  rootMeanSquare(sessions.map((session, person) => session.ability.mean - people[person].ability));

function topCount(sessions: Session[]): number {
  const counts = items.map(() => 0);
  for (const session of sessions) for (const { item } of session.items) counts[item]++;
  return Math.max(...counts);
}

const traces = people.map(maximumInformation);

/** The mean length at which maximum information reaches an error, as its stopping rule is tightened step by step. */
function lengthFor(error: number, variable: boolean): number {
  let previous = { length: 0, error: 1 };
  for (let step = 1; step <= (variable ? 80 : LONGEST); step++) {
    const lengths = traces.map((trace) =>
      variable ? trace.findIndex(({ sd }) => sd <= 0.9 - step / 100) + 1 || LONGEST : step,
    );
    const point = {
      length: mean(lengths),
      error: Math.sqrt(mean(traces.map((trace, i) => trace[lengths[i] - 1].error))),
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
  const cutShort = mean(all.map((session) => Number(session.end?.reason === "max_exposure")));
  return [cap, topCount(all) / PEOPLE, meanLength(all), rmse(all), cutShort, cap * CLASS, classes(1), classes(CLASS)];
});
const capHeader = ["Cap", "top exposure", "length", "true error", "cut short", "cap of 30", "in turn", "all at once"];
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
