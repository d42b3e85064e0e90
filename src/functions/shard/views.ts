import { learnerTopics, overallAbility, topicAbility } from "../../calibration/learner.ts";
import type { LearnerSummary, LearnerView, SessionView } from "../../api/learners.ts";
import { sessionScore } from "../../selection/session.ts";
import type { Catalogue } from "./catalogue.ts";
import type { StoredLearner, Test } from "./stored-learner.ts";

export function learnerSummary({ id, beliefs, history }: StoredLearner, { values }: Catalogue): LearnerSummary {
  return { learner: id, ability: overallAbility(beliefs, values), responses: history.count };
}

export function learnerView(learner: StoredLearner, sessions: string[], catalogue: Catalogue): LearnerView {
  const topics = learnerTopics(learner.beliefs).map((topic) => ({
    topic: catalogue.topics[topic],
    ability: topicAbility(learner.beliefs, topic, catalogue.values),
  }));
  return { ...learnerSummary(learner, catalogue), topics, sessions };
}

export function sessionView(learner: string, test: Test, { ids, settings }: Catalogue): SessionView {
  const { ability, decision = null } = sessionScore(test, settings);
  return {
    learner,
    session: test.name,
    items: test.items.map(({ item, a, b, c, score, answer, explore = false, voided = false }) => ({
      id: ids[item],
      parameters: { a, b, c },
      score,
      answer,
      explore,
      voided,
    })),
    score: ability.mean,
    standard_error: ability.sd,
    ability,
    done: test.end !== undefined,
    reason: test.end?.reason,
    decision,
  };
}
