import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { itemFeatures } from "../../../src/coldstart/features/item-features.ts";
import type { Predictor } from "../../../src/coldstart/predictors/model.ts";
import { STARTER } from "../../../src/coldstart/predictors/starter.ts";
import { advance, isRater, newJob, type Job, type JobEvent } from "../../../src/coldstart/scoring/job.ts";
import { nextRequest } from "../../../src/coldstart/scoring/next-request.ts";
import { trainingDue, type ScheduleState } from "../../../src/coldstart/scoring/training-schedule.ts";
import { PROFILES } from "../../../src/coldstart/traces/prompts.ts";

const solver = { model: "m", profile: "direct" } as const;
const rater = { model: "m", guided: false };

describe("a job", () => {
  const assessment = { validated: false, from: [], help: [], traces: 0, picture: false };
  const read = (edition: number, asked?: typeof solver | typeof rater): JobEvent => ({
    type: "read",
    edition,
    teaches: 1,
    assessment: { ...assessment, solver: asked },
  });
  const submitted = (question = 1): JobEvent => ({ type: "submitted", digest: question, question });
  const refusal = (fault: "busy" | "slow" | "item" | "setup"): JobEvent => ({ type: "refused", fault, detail: "No" });
  const after = (...events: JobEvent[]) => events.reduce((job, event) => advance(job, event, 0).job, newJob(0, 0));

  test("drops the assessment of an item that has changed meanwhile", () => {
    expect(after(submitted(), submitted(2), read(1)).state).toBe("queued");
    expect(after(submitted(), submitted(2), read(2)).state).toBe("scored");
  });

  test.each([
    ["busy", 5, { state: "waiting", due: 16_000 }],
    ["busy", 6, { state: "failed", due: 32_000 }],
    ["busy", 36, { state: "failed", due: null }],
    ["slow", 2, { state: "waiting" }],
    ["slow", 3, { state: "failed", due: null, detail: expect.stringContaining("ITEMWISE_REASONER_TIMEOUT") }],
    ["setup", 1, { state: "failed", due: null }],
  ] as const)("after a %s endpoint, %i times, is %j", (fault, times, expected) => {
    expect(after(submitted(), read(1, solver), ...Array(times).fill(refusal(fault)))).toMatchObject(expected);
  });

  test("goes on without a rating that was refused, and forgets its ratings when the text changes", () => {
    expect(after(submitted(), read(1, rater), refusal("item"))).toMatchObject({ state: "queued", asked: ["m"] });
    const rated: JobEvent[] = [submitted(), read(1, rater), { type: "rated", rater, value: 30 }];
    expect(after(...rated, submitted()).ratings).toEqual([{ by: "m", value: 30 }]);
    expect(after(...rated, submitted(2))).toMatchObject({ ratings: undefined, asked: undefined });
  });

  test("is never left open with nothing to do, whatever happens in whatever order", () => {
    const steps = fc.constantFrom<(job: Job) => JobEvent>(
      () => submitted(2),
      ...[undefined, solver, rater].map((asked) => (job: Job) => read(job.edition, asked)),
      (job) => ({ type: "unreadable", edition: job.edition, detail: "No" }),
      ...(["busy", "slow", "item", "setup"] as const).map((fault) => () => refusal(fault)),
      ...(["traced", "postponed", "ended"] as const).map((type) => () => ({ type })),
    );
    const sound = (job: Job) =>
      job.state === "queued"
        ? job.due !== null
        : job.due === null
          ? ["scored", "failed"].includes(job.state)
          : job.solver !== undefined;
    fc.assert(
      fc.property(fc.array(steps, { maxLength: 40, size: "max" }), (path) =>
        sound(path.reduce((job, step) => advance(job, step(job), 0).job, after(submitted()))),
      ),
      { seed: 1, numRuns: 500 },
    );
  });
});

describe("tokens", () => {
  /** A model whose sd is `sds[traces]` with a rating, and `unrated` times that without. */
  const modelWith = (sds: number[], unrated = 1): Predictor => ({
    ...STARTER,
    raters: [{ by: "m", mean: 0, sd: 1, items: 200, correlation: 0.5, weight: 0.5 }],
    conditions: [false, true].flatMap((rated) =>
      sds.map((sd, traces) => ({ ...STARTER.conditions[0], traces, rated, items: 200, sd: rated ? sd : sd * unrated })),
    ),
  });
  const trace = { truncated: false, sentences: [{ text: "Because.", part: "answer", episode: "answer" } as const] };

  function bought(uploaded: Predictor | null, item = 0, ratingCost = 0.5) {
    const order: string[] = [];
    for (;;) {
      const rated = order.includes("rating");
      const traces = order.filter((kind) => kind === "trace").map(() => trace);
      const features = itemFeatures({ id: "q", stem: "Why?", ratings: rated ? [{ by: "m", value: 1 }] : [] }, traces);
      const candidates = {
        solvers: PROFILES.map((profile) => ({ model: "m", profile })),
        raters: rated ? [] : [rater],
        ratingCost,
      };
      const next = nextRequest({ uploaded, learned: null, bank: { mean: 0, sd: 1 } }, features, item, candidates);
      if (!next) return order.join(" ");
      order.push(isRater(next) ? "rating" : "trace");
    }
  }

  test("on day one go to a trace and a rating, and every tenth item is a trial of four traces", () => {
    expect(bought(null)).toBe("trace rating");
    expect(bought(null, 9)).toBe("trace trace trace trace rating");
  });

  test("later go to whichever has gained more", () => {
    expect(bought(modelWith([1, 0.8, 0.7, 0.695, 0.69]))).toBe("trace trace");
    expect(bought(modelWith([1, 0.995, 0.99], 1.1))).toBe("rating");
    expect(bought(modelWith([1, 0.95, 0.95], 1.1))).toBe("rating trace");
    expect(bought(modelWith([1, 0.95, 0.95], 1.1), 0, 10)).toBe("trace");
  });
});

test("training waits until a log has stopped arriving, or has gone on for a minute", () => {
  const firstTraining = (stopsAt: number) => {
    let schedule: ScheduleState = { material: 0, changedAt: 0 };
    for (let second = 1; ; second++) {
      const trainingStatus = {
        material: 50 * Math.min(second, stopsAt),
        items: 100,
        bank: { mean: 0, sd: 1 },
        busy: false,
      };
      const look = trainingDue(schedule, undefined, trainingStatus, 1e9 + 1000 * second);
      if (look.due === "now") return second;
      schedule = look.schedule;
    }
  };
  expect([firstTraining(20), firstTraining(Infinity)]).toEqual([22, 61]);
});
