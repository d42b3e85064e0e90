import type { Calibration, Item } from "./item.ts";

/** An item's given parameters, unless they are only its guessing. */
export function calibrationOf({ parameters }: Pick<Item, "parameters">): Calibration | undefined {
  return parameters?.b === undefined ? undefined : (parameters as Calibration);
}
