/** `linear` is ridge regression for numbers, and logistic regression for levels. */
export const LEARNERS = ["linear", "forest", "boosted"] as const;
export type LearnerName = (typeof LEARNERS)[number];
