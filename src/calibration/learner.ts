export { isCurrentFormat, packLearner, unpackLearner } from "./codec/learner.ts";
export { abilityOn, overallAbility, topicAbility } from "./learner/ability.ts";
export { predict } from "./learner/forecast.ts";
export { MEMORY_WIDTH } from "./learner/memory.ts";
export { type Observation, observe } from "./learner/observe.ts";
export { type Learner, learnerResponses, learnerTopics, newLearner, replaceProficiency } from "./learner/state.ts";
export { expectedTimeMs } from "./learner/timing.ts";
