import { expect, test } from "vitest";
import { BankModel } from "../../src/calibration/bank-model.ts";
import { SUMS_WIDTH } from "../../src/calibration/hyperparameters.ts";
import { learningOfFormat1, statesOfFormat1 } from "../../src/calibration/codec/format-1.ts";
import { EVIDENCE_WIDTH } from "../../src/calibration/evidence.ts";
import { STATE_WIDTH } from "../../src/calibration/item-state.ts";
import { MEMORY_WIDTH, observe, topicAbility, unpackLearner } from "../../src/calibration/learner.ts";
// What version 0.1.0 stored of a bank and one learner, and what it showed before and after seven more responses.
// Its overall gain was set to 0, as that now counts only the practice beyond a topic's own.
import recorded from "../fixtures/format-1-replay.json" with { type: "json" };

const within = (digits: number, expected: object) =>
  JSON.parse(JSON.stringify(expected), (name, value) =>
    typeof value === "number" ? expect.closeTo(value, name === "timeMs" ? -1 : digits) : value,
  );

test("format 1's states and learners are read as they were, and the fold goes on from them as it did", () => {
  const model = new BankModel("practice", learningOfFormat1(recorded.learning as any));
  // Format 1 had no time away, and a fixed drift on topics.
  const { effects } = model.values;
  Object.assign(effects, { forgetting: 0, absenceVariance: 0, topicProcessVariance: 0.02 * effects.topicVariance });
  const states = statesOfFormat1(Float64Array.from(recorded.states));
  const items = recorded.before.items.map((_, item) => item);
  for (const item of items) {
    model.setState(item, states, item * STATE_WIDTH);
    model.specify(item, { topics: [item % 3], options: 4, keyOption: 0, keyRevision: 0 });
  }
  const learner = unpackLearner(Float64Array.from(recorded.learner), model.values);
  const figures = () => ({
    topics: [0, 1, 2].map((topic) => topicAbility(learner, topic, model.values)),
    items: items.map((item) => model.describe(item)),
  });
  expect(figures()).toMatchObject(within(3, recorded.before));

  const [evidence, sums] = [new Float64Array(EVIDENCE_WIDTH), new Float64Array(SUMS_WIDTH)];
  for (const response of recorded.responses) {
    observe(learner, new Float64Array(MEMORY_WIDTH), response, model.table, model.values, sums, evidence, 0);
    model.fold(evidence);
  }
  expect(figures()).toMatchObject(within(2, recorded.after));
});
