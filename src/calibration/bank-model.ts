import type { Mode } from "../formats/settings.ts";
import { type BankValues, initialValues } from "./bank-values.ts";
import type { Belief } from "./belief.ts";
import { EVIDENCE_WIDTH, evidenceItem } from "./evidence.ts";
import type { Flag } from "./flags.ts";
import { foldEvidence, STATE_WIDTH } from "./item-fold.ts";
import { ItemTable, ROW_WIDTH } from "./item-table.ts";

export interface ItemSpec {
  prior?: Belief;
  parameters?: { a?: number; b: number; c?: number };
  options: number;
  keyOption: number;
  keyRevision: number;
  topics: readonly number[];
}

export interface SavedLearning {
  values: BankValues;
}

export interface ItemDescription {
  difficulty: Belief;
  discrimination: number;
  guessing: number;
  responses: number;
  prior: Belief;
  evidence: Belief | null;
  apme: { mean: number; sd: number; psi: number | null } | null;
  timeMs: number | null;
  options: { count: number; meanAbility: number | null }[];
  flags: Flag[];
}

export class BankModel {
  values: BankValues;
  readonly table = new ItemTable();
  states = new Float64Array(64 * STATE_WIDTH);
  settled = true;
  private readonly specs: ItemSpec[] = [];
  private readonly stale = new Set<number>();

  constructor(mode: Mode, saved?: SavedLearning) {
    this.values = saved?.values ?? initialValues(mode);
  }

  specify(item: number, spec: ItemSpec): void {
    this.specs[item] = spec;
    this.touch(item);
    this.write(item);
    this.table.topics[item] = spec.topics;
  }

  fold(evidence: Float64Array): void {
    for (let offset = 0; offset < evidence.length; offset += EVIDENCE_WIDTH) {
      const item = evidenceItem(evidence, offset);
      this.touch(item);
      foldEvidence(this.states, item * STATE_WIDTH, evidence, offset);
    }
  }

  setState(item: number, source: ArrayLike<number>, offset: number): void {
    this.touch(item);
    for (let i = 0; i < STATE_WIDTH; i++) this.states[item * STATE_WIDTH + i] = source[offset + i];
  }

  report(_sums: Float64Array): void {}

  refresh(): number[] {
    const items = [...this.stale];
    this.stale.clear();
    for (const item of items) this.write(item);
    return items;
  }

  save(): SavedLearning {
    return { values: this.values };
  }

  describe(item: number): ItemDescription {
    const spec = this.specs[item];
    const [responses, shift, precision] = this.states.subarray(item * STATE_WIDTH);
    const prior = spec?.prior ?? { mean: this.values.difficultyMean, sd: this.values.difficultySd };
    const variance = 1 / (precision + 1 / prior.sd ** 2);
    return {
      difficulty:
        spec?.parameters && !spec.prior
          ? { mean: spec.parameters.b, sd: 0 }
          : { mean: (shift + prior.mean / prior.sd ** 2) * variance, sd: Math.sqrt(variance) },
      discrimination: spec?.parameters?.a ?? 1,
      guessing: spec?.parameters?.c ?? 0,
      responses,
      prior,
      evidence: precision > 0 ? { mean: shift / precision, sd: precision ** -0.5 } : null,
      apme: null,
      timeMs: null,
      options: [],
      flags: [],
    };
  }

  private touch(item: number): void {
    if ((item + 1) * STATE_WIDTH > this.states.length) {
      const states = new Float64Array(2 * (item + 1) * STATE_WIDTH);
      states.set(this.states);
      this.states = states;
    }
    this.stale.add(item);
  }

  private write(item: number): void {
    const { difficulty, discrimination, guessing, responses } = this.describe(item);
    const row = new Float32Array(ROW_WIDTH);
    row.set([difficulty.mean, difficulty.sd, discrimination, guessing, responses, Number(difficulty.sd === 0)]);
    this.table.setRow(item, row, 0);
  }
}
