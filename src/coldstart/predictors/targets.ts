import { calibrationOf } from "../../records/calibration.ts";
import { clamp } from "../../maths/clamp.ts";
import { logit } from "../../maths/logistic.ts";
import { InputError, type Place } from "../../records/input-error.ts";
import { levelSchema, type Item } from "../../records/item.ts";
import type { Example } from "./example.ts";
import type { Predictor } from "./model.ts";

export interface Targets<T> {
  scale: Predictor["scale"];
  /** Where the targets came from. */
  field: "label" | "parameters" | "facility";
  rated: (Pick<Example, "target" | "variance"> & { item: T })[];
}

/** What items say of their own difficulty: their labels, or where none has one, their parameters or share correct. */
export function targetsOf<T extends Item>(items: readonly T[], place?: Place): Targets<T> {
  const has = (item: T, name: Targets<T>["field"]): boolean =>
    (name === "parameters" ? calibrationOf(item) : item[name]) !== undefined;
  const field = (["label", "parameters", "facility"] as const).find((name) => items.some((item) => has(item, name)));
  if (!field) throw new InputError("no item has a label. Give each one easy, medium, hard or a number.", place);
  const rated = items
    .filter((item) => has(item, field))
    .map((item) => {
      const { label, facility } = item;
      const parameters = calibrationOf(item);
      if (field === "parameters") return { item, target: parameters!.b, variance: (parameters!.sd ?? 0) ** 2 };
      if (field === "facility") return { item, target: -logit(clamp(facility!, 0.01, 0.99)) };
      return { item, target: typeof label === "number" ? label : levelSchema.options.indexOf(label!) };
    });
  const [named, numbered] = ["string", "number"].map((type) => items.find(({ label }) => typeof label === type));
  if (named && numbered) {
    const [first, second] = [named, numbered].map(({ id, label }) => `item ${id} is labelled ${label}`);
    throw new InputError(`${first} and ${second}. Use levels throughout, or numbers throughout.`, place);
  }
  const levels = field === "label" && rated.every(({ target }) => [0, 1, 2].includes(target));
  return { scale: levels ? "levels" : "numbers", field, rated };
}
