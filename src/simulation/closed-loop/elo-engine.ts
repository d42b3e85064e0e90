import type { Belief } from "../../maths/gaussian.ts";
import { ItemTable, ROW_WIDTH, rowView } from "../../calibration/item-table.ts";
import { logistic, logit } from "../../maths/logistic.ts";
import type { Random } from "../../maths/random.ts";
import { type Layout, ItemIndex } from "../../selection/item-index.ts";
import type { Engine } from "./engine.ts";
import type { Scenario } from "./scenario.ts";
import { seededRandom, type Answer, type World } from "./world.ts";

/** Elo's step after n responses is k / (1 + decay·n). */
export interface Schedule {
  k: number;
  decay: number;
}

/** The usual schedule comes first. */
export const SCHEDULES: Schedule[] = [
  { k: 1, decay: 0.05 },
  { k: 1, decay: 0.2 },
  { k: 0.6, decay: 0.05 },
  { k: 0.4, decay: 0.02 },
  { k: 0.25, decay: 0 },
];

const BY_RATING: Layout = { rows: 1, scanUpTo: 0, row: () => 0, position: (table, item) => table.difficulty(item) };

/** Elo ratings, serving an item at the rating nearest the target success rate, or nearest one half in a test. */
export class EloEngine implements Engine {
  private readonly table = new ItemTable();
  private readonly row = rowView();
  private readonly index = new ItemIndex(BY_RATING, this.table);
  private readonly ratings: number[] = [];
  private readonly answered: number[] = [];
  private readonly random: Random;
  private served: number[] = [];

  constructor(
    private readonly scenario: Scenario,
    world: World,
    private readonly schedule: Schedule,
  ) {
    this.random = seededRandom(scenario.seed, "selection");
    const row = new Float32Array(ROW_WIDTH);
    world.items.forEach(({ b }, item) => {
      this.row.seek(row).difficulty = scenario.calibrated ? b : (world.priors?.[item].mean ?? 0);
      this.table.setRow(item, row, 0);
      this.index.put(item);
    });
  }

  beginVisit(learner: number): void {
    this.served = [];
    this.ratings[learner] ??= 0;
    this.answered[learner] ??= 0;
  }

  next(learner: number): number | undefined {
    const { answers, settings } = this.scenario;
    if (this.served.length === answers) return undefined;
    const aim = this.ratings[learner] - (settings.mode === "practice" ? logit(settings.target_success) : 0);
    const found: number[] = [];
    const repeats = settings.mode === "practice" && this.served.length >= this.table.size;
    this.index.nearest(0, aim, 1, (item) => repeats || !this.served.includes(item), this.random, found);
    return found[0];
  }

  record(learner: number, item: number, { score }: Answer): void {
    const { k, decay } = this.schedule;
    const surprise = score - logistic(this.ratings[learner] - this.table.difficulty(item));
    this.ratings[learner] += (k * surprise) / (1 + decay * this.answered[learner]++);
    this.served.push(item);
    if (this.scenario.calibrated) return;
    const row = this.table.seek(this.row, item);
    row.difficulty -= (k * surprise) / (1 + decay * row.responses++);
    this.index.put(item);
  }

  ability(learner: number): Belief {
    return { mean: this.ratings[learner], sd: NaN };
  }

  difficulty(item: number): Belief {
    return { mean: this.table.difficulty(item), sd: NaN };
  }

  settle(): void {}
}
