export { abilityOn, overallAbility, topicAbility } from "./learner/ability.ts";
export { predict } from "./learner/forecast.ts";
export { type Observation, observe } from "./learner/observe.ts";
export {
  type Learner,
  learnerResponses,
  learnerTopics,
  MEMORY_WIDTH,
  newLearner,
  packLearner,
  unpackLearner,
} from "./learner/state.ts";
export { expectedTimeMs } from "./learner/timing.ts";
