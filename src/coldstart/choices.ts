/** The values that the commands' options take. They stand apart so that `--help` loads no predictor. */
/** `linear` is ridge regression for numbers, and logistic regression for levels. */
export const LEARNERS = ["linear", "forest", "boosted"] as const;
export type LearnerName = (typeof LEARNERS)[number];

export const ABLATIONS = ["groups", "traces", "transitions", "rollouts"] as const;
export type Ablation = (typeof ABLATIONS)[number];
