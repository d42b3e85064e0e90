import type { Hyperparameters } from "../hyperparameters.ts";
import type { ItemDescription } from "../bank-model.ts";
import { evidenceView, talliedWeight } from "../evidence.ts";
import { foldEvidence } from "../item-fold.ts";
import { copyState, emptyState, type ItemState } from "../item-state.ts";
import { clamp } from "../../maths/clamp.ts";
import { Likelihood } from "../../irt/likelihood.ts";

export interface ItemHistory {
  beliefs: { responses: number; mean: number; sd: number }[];
  success: { ability: number; responses: number; observed: number; expected: number }[];
  times: { from_ms: number; to_ms: number; right: number; wrong: number }[];
}

/** Sums over the responses of learners with nearly one ability, on the working scale, each by its weight. */
interface Takers {
  weight: number;
  ability: number;
  variance: number;
  score: number;
}

/** A state is kept whenever the responses have grown by this factor: about 300 states for ten million. */
const GROWTH = 1.04;
const ABILITY_STEP = 0.1;
const MOST_GROUPS = 8;
const LEAST_GROUP = 8;
const TIME_BINS_PER_DOUBLING = 3;
const SHORTEST_MS = 125;
const LONGEST_MS = 3_600_000;

/** One item's evidence folded afresh, keeping what the bank does not: earlier states, success by ability, and times. */
export class Replay {
  private readonly state = emptyState();
  private readonly evidence = evidenceView();
  private readonly earlier: ItemState[] = [];
  private readonly takers = new Map<number, Takers>();
  private readonly times = new Map<number, { right: number; wrong: number }>();

  /** Evidence from under any other key is left out. */
  constructor(readonly keyRevision: number) {}

  get responses(): number {
    return this.state.responses;
  }

  add(rows: Float64Array, offset: number): void {
    const evidence = this.evidence.seek(rows, offset);
    if (evidence.keyRevision !== this.keyRevision) return;
    if (this.responses >= GROWTH * (this.earlier.at(-1)?.responses ?? 0)) {
      this.earlier.push(emptyState());
      copyState(this.state, this.earlier.at(-1)!);
    }
    foldEvidence(this.state, evidence);

    const { score, ability, timeMs } = evidence;
    const weight = talliedWeight(evidence);
    const takers = entry(this.takers, Math.round(ability / ABILITY_STEP), noTakers);
    takers.weight += weight;
    takers.ability += weight * ability;
    takers.variance += weight * evidence.abilityVariance;
    takers.score += weight * score;

    if (timeMs === 0) return;
    const bin = Math.floor(TIME_BINS_PER_DOUBLING * Math.log2(clamp(timeMs, SHORTEST_MS, LONGEST_MS) / 1000));
    entry(this.times, bin, () => ({ right: 0, wrong: 0 }))[score >= 0.5 ? "right" : "wrong"]++;
  }

  /** `describe` reads a state under today's prior, and `now` is the bank's own estimate. */
  view(describe: (state: ItemState) => ItemDescription, now: ItemDescription, values: Hyperparameters): ItemHistory {
    const edge = (bin: number): number => 1000 * 2 ** (bin / TIME_BINS_PER_DOUBLING);
    return {
      beliefs: [...this.earlier, this.state].map((state) => ({
        responses: state.responses,
        ...describe(state).difficulty,
      })),
      success: this.success(now, values),
      times: inOrder(this.times).map(([bin, counts]) => ({ from_ms: edge(bin), to_ms: edge(bin + 1), ...counts })),
    };
  }

  /** Merges neighbouring abilities into groups of about equal size. */
  private success(item: ItemDescription, { origin, unit }: Hyperparameters): ItemHistory["success"] {
    const bins = inOrder(this.takers).flatMap(([, takers]) => (takers.weight > 0.01 ? takers : []));
    const total = bins.reduce((sum, { weight }) => sum + weight, 0);
    const size = total / clamp(Math.floor(total / LEAST_GROUP), 1, MOST_GROUPS);
    const groups = new Map<number, ItemHistory["success"][number]>();
    const likelihood = new Likelihood();
    let before = 0;
    for (const { weight, score, ...sums } of bins) {
      const ability = (sums.ability / weight - origin) / unit;
      const variance = (item.discrimination / unit) ** 2 * (sums.variance / weight);
      likelihood.match(item.discrimination * (ability - item.difficulty.mean), variance, item.guessing, 0, 1);
      const place = Math.floor((before + weight / 2) / size);
      const group = entry(groups, place, () => ({ ability: 0, responses: 0, observed: 0, expected: 0 }));
      group.responses += weight;
      group.ability += weight * ability;
      group.observed += score;
      group.expected += weight * likelihood.expected;
      before += weight;
    }
    return Array.from(groups.values(), ({ ability, responses, observed, expected }) => ({
      ability: ability / responses,
      responses,
      observed: observed / responses,
      expected: expected / responses,
    }));
  }
}

const noTakers = (): Takers => ({ weight: 0, ability: 0, variance: 0, score: 0 });

function entry<Value>(map: Map<number, Value>, key: number, make: () => Value): Value {
  return map.get(key) ?? map.set(key, make()).get(key)!;
}

function inOrder<Value>(map: Map<number, Value>): [number, Value][] {
  return [...map].sort(([a], [b]) => a - b);
}
