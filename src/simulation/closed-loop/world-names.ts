/** The worlds that learners can be simulated in. All but the first two break an assumption of the model. */
export const WORLDS = {
  plain: "one ability, equal discrimination, times that say nothing",
  timed: "harder items take longer",
  topics: "each learner is stronger in some of ten topics",
  learning: "learners improve as they practise, each at their own rate",
  guessing: "a quarter of those who do not know guess right",
  discrimination: "items discriminate unequally",
  rapid: "one learner in seven clicks through at random",
  leak: "one item in fifty leaks halfway through, and turns easy",
} as const;

export type WorldName = keyof typeof WORLDS;
