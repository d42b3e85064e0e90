import type { Hyperparameters } from "../hyperparameters.ts";
import { type ItemTable, rowView } from "../item-table.ts";
import { Ability } from "./ability.ts";
import { memoryView } from "./memory.ts";
import type { LearnerModel } from "./state.ts";

/** The response model's belief about one learner's logit on one item, and its parts. Reused, to spare allocation. */
export class Logit {
  readonly row = rowView();
  readonly memory = memoryView();
  readonly ability = new Ability();
  /** The item's discrimination a on the working scale. */
  slope = 0.5;
  mean = 0.5;
  variance = 0.5;

  /** mean = a·(ability − difficulty), and variance = a²·Var(ability) + the item's own part. */
  predict(
    learner: LearnerModel,
    memory: Float64Array,
    item: number,
    table: ItemTable,
    values: Hyperparameters,
    at: number,
  ): void {
    const { ability } = this;
    const row = table.seek(this.row, item);
    ability.sum(learner, this.memory.seek(memory), table.topics[item], values, at);
    const slope = row.discrimination / values.unit;
    this.slope = slope;
    this.mean = slope * (ability.mean - values.origin - values.unit * row.difficulty);
    this.variance = slope * slope * ability.prediction.variance + row.logitVariance;
  }
}
