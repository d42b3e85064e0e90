import type { Learned } from "../../records/learned.ts";
import type { Hyperparameters } from "../hyperparameters.ts";
import { steadyAmount } from "../learner/proficiency.ts";
import { FIRST_STABILITY } from "../parameters.ts";

const MONTH = 30 * 86_400;

/** The bank-wide values as users read them, on the bank's scale. */
export function describeValues(values: Hyperparameters): Learned {
  const { effects, unit } = values;
  return {
    difficulty_mean: values.difficultyMean,
    difficulty_sd: values.difficultySd,
    discrimination: unit,
    discrimination_log_sd: values.discriminationSd,
    guessing: effects.guessing,
    learner_mean: (values.learnerMean - values.origin) / unit,
    learner_sd: values.learnerSd / unit,
    practice_gain: (effects.practiceGain * Math.log(11) + effects.steadyGain) / unit,
    topic_gain: (effects.topicGain * Math.log(11) + effects.steadyTopicGain * steadyAmount(10)) / unit,
    forgetting: (effects.forgetting * Math.log(1 + MONTH / FIRST_STABILITY)) / unit,
    hint_credit: effects.hintCredit,
    form_sd: Math.sqrt(effects.formVariance) / unit,
    topic_sd: values.topical ? Math.sqrt(effects.topicVariance) / unit : null,
    time_correlation: values.timed ? values.timeCorrelation : null,
  };
}
