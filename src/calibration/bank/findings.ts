import type { BankValues } from "../bank-values.ts";
import { Effect } from "../effects.ts";

/** The bank-wide quantities that people ask about, in logits on the bank's scale, named as in the API. */
export interface Findings {
  difficulty_mean: number;
  difficulty_sd: number;
  /** The typical item's discrimination, and the sd of its logarithm over items. */
  discrimination: number;
  discrimination_log_sd: number;
  /** Where learners start: at N(0, 1) unless anchors set the scale. */
  learner_mean: number;
  learner_sd: number;
  /** What a learner's first 100 responses add overall, and what their first 10 on a topic add there. */
  practice_gain: number;
  topic_gain: number;
  form_sd: number;
  topic_sd: number;
  /** Between an item's typical log time and its difficulty; null without times. */
  time_correlation: number | null;
}

export function findingsOf(values: BankValues): Findings {
  const { effects, unit } = values;
  return {
    difficulty_mean: values.difficultyMean,
    difficulty_sd: values.difficultySd,
    discrimination: unit,
    discrimination_log_sd: values.discriminationSd,
    learner_mean: (values.learnerMean - values.origin) / unit,
    learner_sd: values.learnerSd / unit,
    practice_gain: (effects[Effect.practiceGain] * Math.log(11) + effects[Effect.steadyGain]) / unit,
    topic_gain: (effects[Effect.topicGain] * Math.log(11)) / unit,
    form_sd: Math.sqrt(effects[Effect.formVariance]) / unit,
    topic_sd: Math.sqrt(effects[Effect.topicVariance]) / unit,
    time_correlation: values.timed ? values.timeCorrelation : null,
  };
}
