import { learnerTopics, overallAbility, topicAbility } from "../../calibration/learner.ts";
import type { LearnerSummary, LearnerView } from "../../api/learners.ts";
import type { Catalogue } from "./catalogue.ts";
import type { StoredLearner } from "./stored-learner.ts";

export function learnerSummary({ id, beliefs, history }: StoredLearner, { values }: Catalogue): LearnerSummary {
  return { learner: id, ability: overallAbility(beliefs, values), responses: history.count - history.voided };
}

export function learnerView(learner: StoredLearner, sessions: string[], catalogue: Catalogue): LearnerView {
  const topics = learnerTopics(learner.beliefs).map((topic) => ({
    topic: catalogue.topics[topic],
    ability: topicAbility(learner.beliefs, topic, catalogue.values),
  }));
  return { ...learnerSummary(learner, catalogue), topics, sessions };
}
