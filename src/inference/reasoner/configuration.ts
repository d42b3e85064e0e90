import * as z from "zod";
import { InputError } from "../../records/input-error.ts";
import { openAiEndpoint, workersAiEndpoint, type AiBinding, type Endpoint } from "./endpoint.ts";

export interface ReasonerVariables {
  ITEMWISE_REASONER_URL?: string;
  ITEMWISE_REASONER_MODEL?: string;
  ITEMWISE_REASONER_KEY?: string;
  ITEMWISE_REASONER_FIELDS?: string;
}

function requestFields(json = ""): Record<string, unknown> {
  try {
    return z.record(z.string(), z.unknown()).parse(JSON.parse(json.trim() || "{}"));
  } catch {
    throw new InputError('ITEMWISE_REASONER_FIELDS must be a JSON object, such as {"temperature": 0.6}.');
  }
}

/** The endpoint and models that the environment names, if any. With models and no address, a Worker's `ai` is used. */
export function configuredReasoner(
  variables: ReasonerVariables,
  ai?: AiBinding,
): { endpoint: Endpoint; models: string[] } | undefined {
  const url = variables.ITEMWISE_REASONER_URL?.trim();
  const key = variables.ITEMWISE_REASONER_KEY?.trim();
  const names = (variables.ITEMWISE_REASONER_MODEL ?? "").split(",").map((name) => name.trim());
  const models = [...new Set(names)].filter(Boolean);
  if (!url && models.length === 0) return undefined;
  if (models.length === 0)
    throw new InputError("ITEMWISE_REASONER_URL is set, so ITEMWISE_REASONER_MODEL must name a model that it serves.");
  const fields = requestFields(variables.ITEMWISE_REASONER_FIELDS);
  if (!url && ai) return { endpoint: workersAiEndpoint(ai, fields), models };
  if (!url || !/^https?:\/\/[^@/]+(?:\/|$)/i.test(url) || !URL.canParse(url))
    throw new InputError(
      "ITEMWISE_REASONER_URL must be an address such as http://localhost:8000/v1. A key goes in ITEMWISE_REASONER_KEY.",
    );
  if (key && /[^!-~]/.test(key))
    throw new InputError("ITEMWISE_REASONER_KEY has a space or a character outside ASCII. Give the key alone.");
  return { endpoint: openAiEndpoint({ url, key, fields }), models };
}
