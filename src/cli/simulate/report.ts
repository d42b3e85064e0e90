import { counted } from "../../records/text.ts";
import type { Accuracy } from "../../simulation/closed-loop/accuracy.ts";
import type { LoopResult } from "../../simulation/closed-loop/run-loop.ts";
import type { Scenario } from "../../simulation/closed-loop/scenario.ts";
import type { Method, Study } from "../../simulation/closed-loop/study.ts";
import { WORLDS } from "../../simulation/closed-loop/world-names.ts";
import { type Cell, table } from "../table.ts";

const ACCURACY_HEADER = ["error", "correlation", "slope", "shift", "90% cover"];

function accuracyCells({ rmse, correlation, slope, shift, coverage }: Accuracy): Cell[] {
  return [rmse, correlation, slope, shift, coverage];
}

function exposureFigures({ exposure }: LoopResult): { highest: number; unused: number } {
  return {
    highest: exposure.reduce((most, share) => Math.max(most, share)),
    unused: exposure.filter((share) => share === 0).length,
  };
}

function itemCount({ items }: Scenario): number {
  return typeof items === "number" ? items : items.length;
}

export function studyText(scenario: Scenario, { methods, headStart, leak }: Study): string {
  const { world, responsesPerItem, settings, calibrated } = scenario;
  const loops = methods.filter((method): method is Method & { loop: LoopResult } => method.loop !== undefined);
  const parts = [
    `Simulated ${settings.mode}: ${counted(itemCount(scenario), "item")}, ${counted(responsesPerItem, "response")} ` +
      `per item, seed ${scenario.seed}.\nWorld: ${WORLDS[world]}. Errors are RMSE, in logits.`,
  ];
  if (!calibrated) {
    const shown = (count: number): boolean => count === responsesPerItem || Number.isInteger(Math.log2(count / 5));
    const counts = methods[0].curve.map((point) => point.responsesPerItem).filter(shown);
    const errors = methods
      .filter(({ curve }) => !Number.isNaN(curve[0].rmse))
      .map(({ name, curve }) => [name, ...curve.filter((at) => shown(at.responsesPerItem)).map((at) => at.rmse)]);
    parts.push(table(["Item error, by responses per item", ...counts.map(String)], errors));
    if (headStart) {
      const reached = Number.isNaN(headStart.itemwiseAt)
        ? "does not reach it"
        : `reaches it at ${headStart.itemwiseAt}`;
      parts.push(`Elo's least error at ${headStart.eloAt} is ${headStart.rmse.toFixed(3)}. Itemwise ${reached}.`);
    }
    const finals = methods.map(({ name, curve }) => [name, ...accuracyCells(curve.at(-1)!)]);
    parts.push(table(["Items, at the end", ...ACCURACY_HEADER], finals));
  }
  const abilities = loops.map(({ name, loop }) => [name, ...accuracyCells(loop.learners)]);
  const served = loops.map(({ name, loop }) => {
    const { highest, unused } = exposureFigures(loop);
    return [name, loop.success.all, loop.success.weak, loop.success.strong, loop.meanLength, highest, unused];
  });
  parts.push(
    table(["Learners", ...ACCURACY_HEADER], abilities),
    table(["What was served", "success", "of weak", "of strong", "length", "top exposure", "unused items"], served),
  );
  if (leak) {
    const flagged = Math.round(leak.flagged * leak.items);
    parts.push(`Leaked items: ${leak.items}. Flagged as drifted: ${flagged}. Mean error: ${leak.error.toFixed(2)}.`);
  }
  return parts.join("\n\n");
}

/** Figures that do not apply are NaN here, and so null in JSON. */
export function studyJson(scenario: Scenario, { methods, headStart, leak }: Study): object {
  const { world, seed, responsesPerItem, settings } = scenario;
  return {
    mode: settings.mode,
    world,
    seed,
    items: itemCount(scenario),
    responses_per_item: responsesPerItem,
    methods: methods.map(({ name, schedule, curve, loop }) => ({
      name,
      schedule,
      items: curve.map(({ responsesPerItem: count, ...figures }) => ({ responses_per_item: count, ...figures })),
      learners: loop?.learners,
      success: loop?.success,
      visits: loop?.visits,
      mean_length: loop?.meanLength,
      exposure: loop && exposureFigures(loop),
    })),
    head_start: headStart && { rmse: headStart.rmse, elo_at: headStart.eloAt, itemwise_at: headStart.itemwiseAt },
    leak,
  };
}
