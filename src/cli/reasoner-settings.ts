import type { Fault } from "../coldstart/traces/requests.ts";
import { configuredReasoner, type ReasonerConfiguration } from "../inference/reasoner/configuration.ts";
import type { ReasonerOptions } from "./reasoner-options.ts";

export const FIXES: Record<Fault, string> = {
  busy: "Check that it is up, or lower --concurrency",
  slow: "Raise --timeout or ITEMWISE_REASONER_TIMEOUT if the model is slow, or thinks in silence",
  item: "Check ITEMWISE_REASONER_MODEL and ITEMWISE_REASONER_FIELDS, and that --max-tokens fits the model's context",
  setup: "Check ITEMWISE_REASONER_URL, ITEMWISE_REASONER_MODEL and ITEMWISE_REASONER_KEY",
  budget: "Raise --token-budget or lower --max-tokens",
};

/** The reasoner that the environment names, if any. A command's options outrank its variables. */
export function reasonerFor({ maxTokens, timeout }: ReasonerOptions): ReasonerConfiguration | undefined {
  const configured = configuredReasoner(process.env);
  if (!configured) return undefined;
  return {
    ...configured,
    maxTokens: maxTokens ?? configured.maxTokens,
    timeoutMs: timeout ? 1000 * timeout : configured.timeoutMs,
  };
}
