import { logit } from "../../maths/logistic.ts";
import type { Step } from "./smoother.ts";

/**
 * Takes the credit for helped answers back out of one learner's lead over an item. The worth of a hint is judged by that
 * lead, so with the credit left in, a learner who leans on hints would look able, and vouch for their own hints.
 */
export class UnaidedLead {
  private weight = 0;
  private credited = 0;
  private unaided = 0;

  /** Call it for each of the learner's responses, before `of`. */
  count({ learnerWeight, score, unhelpedScore }: Step): void {
    this.weight += learnerWeight;
    this.credited += learnerWeight * score;
    this.unaided += learnerWeight * unhelpedScore;
  }

  /**
   * lead − logit(mean credited score) + logit(mean unaided score). The means are over the learner's other responses, with
   * Laplace's rule of succession.
   */
  of(lead: number, { learnerWeight, score, unhelpedScore }: Step): number {
    if (this.credited === this.unaided) return lead;
    const logOdds = (total: number, own: number): number =>
      logit((total - learnerWeight * own + 1) / (this.weight - learnerWeight + 2));
    return lead - logOdds(this.credited, score) + logOdds(this.unaided, unhelpedScore);
  }
}
