import { USUAL_STANDARD } from "./mastery.ts";
import type { Settings } from "./settings.ts";

/** The settings of a new bank: those given, and defaults for the rest. */
export function withDefaults(given: Partial<Settings>): Settings {
  return {
    mode: "practice",
    policy: "thompson",
    mastery: USUAL_STANDARD,
    prerequisites: {},
    target_success: 0.7,
    stop: { sd: 0.3, max_items: 50 },
    max_exposure: 1,
    quotas: {},
    max_new_share: 0.2,
    // Exposure is counted in each shard, so a cap holds for a small class only if there is one.
    shards: (given.max_exposure ?? 1) < 1 ? 1 : 4,
    cors_origins: [],
    daily_tokens: 1_000_000,
    ...given,
  };
}

/** A standard must not move, so a bank with a cut holds its scale unless it is told otherwise. */
export function scaleOf({ scale, stop }: Pick<Settings, "scale" | "stop">): NonNullable<Settings["scale"]> {
  return scale ?? (stop.cut === undefined ? "floating" : "held");
}
