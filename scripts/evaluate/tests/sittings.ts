import { readFileSync } from "node:fs";
import { join } from "node:path";
import Papa from "papaparse";
import { probability } from "../../../src/irt/curve.ts";
import type { Random } from "../../../src/maths/random.ts";
import { withDefaults } from "../../../src/records/default-settings.ts";
import type { SelectionSettings } from "../../../src/selection/selection.ts";
import type { Session } from "../../../src/selection/session.ts";
import { LocalTutor } from "../../../src/simulation/local-tutor.ts";
import { loadJsCat, type Zeta } from "../../bench/peers/jscat.ts";

export type { Zeta };

/** The answer to every item is fixed beforehand, so that both engines meet the very same person. */
export interface Candidate {
  ability: number;
  scores: number[];
}

/** The EAP and its sd after one more item. */
export interface Step {
  score: number;
  sd: number;
}

const GRID = Array.from({ length: 121 }, (_, k) => k / 10 - 6);

/** Rasch items, evenly spread from −4 to 4. */
export const rasch: Zeta[] = Array.from({ length: 160 }, (_, id) => ({ id, a: 1, b: id / 20 - 4, c: 0, d: 1 }));

export function readTcals(data: string): Zeta[] {
  const csv = readFileSync(join(data, "known/tcals-3pl.csv"), "utf8");
  const { data: rows } = Papa.parse<Zeta>(csv, { header: true, dynamicTyping: true, skipEmptyLines: true });
  return rows.map(({ a, b, c }, id) => ({ id, a, b, c, d: 1 }));
}

export function candidate(items: Zeta[], ability: number, random: Random): Candidate {
  return { ability, scores: items.map(({ a, b, c }) => Number(random() < probability(a, c, ability - b))) };
}

/** Tests people in a new bank of fixed items, `together` of them at a time. */
export function sit(
  items: Zeta[],
  people: Candidate[],
  settings: Partial<SelectionSettings>,
  random: Random,
  together = 1,
): Session[] {
  const tutor = new LocalTutor(withDefaults({ mode: "assessment", ...settings }), random, 100);
  for (const { id, a, b, c } of items) tutor.specify(id, { parameters: { a, b, c } });
  for (let first = 0; first < people.length; first += together) {
    let room = Array.from({ length: together }, (_, seat) => first + seat);
    while (room.length > 0) {
      room = room.filter((person) => {
        const [served] = tutor.next(person).items;
        if (served) tutor.respond(person, { item: served.item, score: people[person].scores[served.item] });
        return served;
      });
    }
  }
  return people.map((_, person) => tutor.session(person));
}

/** Gives a person's test by jsCAT, which picks by maximum information at the EAP under a standard normal prior. */
export function jsCatTests(items: Zeta[], length: number): (person: Candidate) => Step[] {
  const Cat = loadJsCat();
  const curves = items.map(({ a, b, c }) => GRID.map((ability) => probability(a, c, ability - b)));
  /** jsCAT is slow and has no randomness, so its order of preference is kept for each score, to the nearest 0.02. */
  const rankings = new Map<number, { cat: InstanceType<typeof Cat>; best: number[]; left: Zeta[] }>();
  function pick(score: number, seen: Set<number>): number {
    const theta = Math.round(50 * score) / 50;
    if (!rankings.has(theta)) rankings.set(theta, { cat: new Cat({ method: "EAP", theta }), best: [], left: items });
    const ranking = rankings.get(theta)!;
    for (let rank = 0; ; rank++) {
      if (rank === ranking.best.length) {
        const { id } = ranking.cat.findNextItem(ranking.left, "MFI", false).nextStimulus;
        ranking.best.push(id);
        ranking.left = ranking.left.filter((item) => item.id !== id);
      }
      if (!seen.has(ranking.best[rank])) return ranking.best[rank];
    }
  }
  return ({ scores }) => {
    const weights = GRID.map((point) => Math.exp(-0.5 * point * point));
    const seen = new Set<number>();
    let score = 0;
    return Array.from({ length }, () => {
      const id = pick(score, seen);
      seen.add(id);
      curves[id].forEach((p, k) => (weights[k] *= scores[id] ? p : 1 - p));
      const mass = weights.reduce((sum, weight) => sum + weight);
      score = weights.reduce((sum, weight, k) => sum + weight * GRID[k], 0) / mass;
      return {
        score,
        sd: Math.sqrt(weights.reduce((sum, weight, k) => sum + weight * (GRID[k] - score) ** 2, 0) / mass),
      };
    });
  };
}
