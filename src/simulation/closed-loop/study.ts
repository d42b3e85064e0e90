import { mean } from "../../maths/statistics.ts";
import { EloEngine, type Schedule, SCHEDULES } from "./elo-engine.ts";
import { ItemwiseEngine } from "./itemwise-engine.ts";
import { negativePsi, shareCorrect } from "./raw-statistics.ts";
import { type Checkpoint, type LoopResult, runLoop } from "./run-loop.ts";
import type { Scenario } from "./scenario.ts";
import { World } from "./world.ts";

/** One method's results. A statistic that only looks on at Itemwise's responses has no loop of its own. */
export interface Method {
  name: string;
  curve: Checkpoint[];
  loop?: LoopResult;
  schedule?: Schedule;
}

export interface Study {
  methods: Method[];
  /** The least item error that any Elo schedule has at `eloAt` responses per item, and when Itemwise reaches it. */
  headStart?: { rmse: number; eloAt: number; itemwiseAt: number };
  /** Of the items that leaked: the share that Itemwise flags, and its mean error on them. */
  leak?: { items: number; flagged: number; error: number };
}

/** How many loops a study with baselines runs. */
export const STUDY_LOOPS = 2 + SCHEDULES.length;

const HEAD_START_AT = 80;

/** Runs Itemwise, and then each baseline on the same items and learners. `onLoop` is called after each loop. */
export function runStudy(scenario: Scenario, baselines = true, onLoop = (): void => {}): Study {
  const world = new World(scenario);
  const size = world.items.length;
  const engine = new ItemwiseEngine(scenario, world);
  const loop = runLoop(scenario, world, engine, baselines ? [shareCorrect(size), negativePsi(size)] : []);
  const [curve, shareCurve, psiCurve] = loop.curves;
  const study: Study = { methods: [{ name: "Itemwise", curve, loop }], leak: leakFindings(world, engine) };
  onLoop();
  if (!baselines) return study;

  const again = new World(scenario);
  const atRandom = runLoop(scenario, again, new ItemwiseEngine(scenario, again, true));
  onLoop();
  // Elo has no standard error to stop on, so its tests are as long as Itemwise's were on average.
  const sameLength = { ...scenario, answers: Math.round(loop.meanLength) };
  const elos = SCHEDULES.map((schedule) => {
    const fresh = new World(sameLength);
    const result = runLoop(sameLength, fresh, new EloEngine(sameLength, fresh, schedule));
    onLoop();
    return { curve: result.curves[0], loop: result, schedule };
  });
  const finalError = ({ learners, curves }: LoopResult): number =>
    scenario.calibrated ? learners.rmse : curves[0].at(-1)!.rmse;
  const best = elos.reduce((one, other) => (finalError(other.loop) < finalError(one.loop) ? other : one));
  study.methods.push(
    { name: "Random selection", curve: atRandom.curves[0], loop: atRandom },
    { name: "Elo, usual K", ...elos[0] },
    { name: "Elo, best K", ...best },
    { name: "Share correct", curve: shareCurve },
    { name: "ψ", curve: psiCurve.map((point) => ({ ...point, rmse: NaN, slope: NaN, shift: NaN })) },
  );
  if (!scenario.calibrated) {
    const eloAt = Math.min(HEAD_START_AT, scenario.responsesPerItem);
    const rmse = Math.min(...elos.map((elo) => elo.curve.find((point) => point.responsesPerItem === eloAt)!.rmse));
    study.headStart = { rmse, eloAt, itemwiseAt: curve.find((point) => point.rmse <= rmse)?.responsesPerItem ?? NaN };
  }
  return study;
}

function leakFindings({ leaked, items }: World, engine: ItemwiseEngine): Study["leak"] {
  if (leaked.length === 0) return undefined;
  const drifted = (item: number): boolean =>
    engine.tutor.bank.model.describe(item).flags.some(({ kind }) => kind === "drifted");
  return {
    items: leaked.length,
    flagged: mean(leaked.map((item) => Number(drifted(item)))),
    error: mean(leaked.map((item) => engine.difficulty(item).mean - items[item].b)),
  };
}
