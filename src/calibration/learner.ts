export { isCurrentFormat, packLearner, unpackLearner } from "./codec/learner.ts";
export { abilityOn, clockAt, overallAbility, topicAbility } from "./learner/ability.ts";
export { aidOf } from "./learner/aid.ts";
export { predict } from "./learner/forecast.ts";
export { MEMORY_WIDTH, wasMissed } from "./learner/memory.ts";
export { type Observation, observe } from "./learner/observe.ts";
export { type Learner, learnerResponses, learnerTopics, newLearner, replaceProficiency } from "./learner/state.ts";
export { expectedTimeMs } from "./learner/timing.ts";
export { Mastery } from "./learner/mastery.ts";
