import * as z from "zod";
import { InputError } from "../../records/input-error.ts";
import { REASONER_DEFAULTS, REASONER_LIMITS } from "./defaults.ts";
import { openAiEndpoint, workersAiEndpoint, type AiBinding, type Endpoint } from "./endpoint.ts";

export interface ReasonerVariables {
  ITEMWISE_REASONER_URL?: string;
  ITEMWISE_REASONER_MODEL?: string;
  ITEMWISE_REASONER_KEY?: string;
  ITEMWISE_REASONER_FIELDS?: string;
  ITEMWISE_REASONER_MAX_TOKENS?: string;
  /** In seconds. */
  ITEMWISE_REASONER_TIMEOUT?: string;
  ITEMWISE_REASONER_RATINGS?: string;
}

export interface ReasonerConfiguration {
  endpoint: Endpoint;
  models: string[];
  maxTokens: number;
  timeoutMs: number;
  /** Whether the models are asked to rate items as well as to solve them. */
  ratings: boolean;
}

function wholeNumber(variables: ReasonerVariables, name: keyof ReasonerVariables, most: number): number | undefined {
  // A Worker's variable may be a number.
  const text = String(variables[name] ?? "").trim();
  if (text === "") return undefined;
  if (/^\d+$/.test(text) && Number(text) >= 1 && Number(text) <= most) return Number(text);
  throw new InputError(`${name} must be a whole number from 1 to ${most}.`);
}

function requestSettings(variables: ReasonerVariables): Omit<ReasonerConfiguration, "endpoint" | "models"> {
  const maxTokens = wholeNumber(variables, "ITEMWISE_REASONER_MAX_TOKENS", REASONER_LIMITS.maxTokens);
  const seconds = wholeNumber(variables, "ITEMWISE_REASONER_TIMEOUT", REASONER_LIMITS.timeoutSeconds);
  const ratings = variables.ITEMWISE_REASONER_RATINGS?.trim().toLowerCase() || "on";
  if (ratings !== "on" && ratings !== "off") throw new InputError("ITEMWISE_REASONER_RATINGS must be on or off.");
  return {
    maxTokens: maxTokens ?? REASONER_DEFAULTS.maxTokens,
    timeoutMs: seconds ? 1000 * seconds : REASONER_DEFAULTS.timeoutMs,
    ratings: ratings === "on",
  };
}

function requestFields(json = ""): Record<string, unknown> {
  try {
    return z.record(z.string(), z.unknown()).parse(JSON.parse(json.trim() || "{}"));
  } catch {
    throw new InputError('ITEMWISE_REASONER_FIELDS must be a JSON object, such as {"temperature": 0.6}.');
  }
}

/** The endpoint and models that the environment names, if any. With models and no address, a Worker's `ai` is used. */
export function configuredReasoner(variables: ReasonerVariables, ai?: AiBinding): ReasonerConfiguration | undefined {
  const url = variables.ITEMWISE_REASONER_URL?.trim();
  const key = variables.ITEMWISE_REASONER_KEY?.trim();
  const names = (variables.ITEMWISE_REASONER_MODEL ?? "").split(",").map((name) => name.trim());
  const models = [...new Set(names)].filter(Boolean);
  if (!url && models.length === 0) return undefined;
  if (models.length === 0)
    throw new InputError("ITEMWISE_REASONER_URL is set, so ITEMWISE_REASONER_MODEL must name a model that it serves.");
  const fields = requestFields(variables.ITEMWISE_REASONER_FIELDS);
  const settings = { models, ...requestSettings(variables) };
  if (!url && ai) return { endpoint: workersAiEndpoint(ai, fields), ...settings };
  if (!url || !/^https?:\/\/[^@/]+(?:\/|$)/i.test(url) || !URL.canParse(url))
    throw new InputError(
      "ITEMWISE_REASONER_URL must be an address such as http://localhost:8000/v1. A key goes in ITEMWISE_REASONER_KEY.",
    );
  if (key && /[^!-~]/.test(key))
    throw new InputError("ITEMWISE_REASONER_KEY has a space or a character outside ASCII. Give the key alone.");
  return { endpoint: openAiEndpoint({ url, key, fields }), ...settings };
}
