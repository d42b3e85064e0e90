import type { ReasonerVariables } from "../../inference/reasoner/configuration.ts";
import type { AiBinding } from "../../inference/reasoner/endpoint.ts";
import type { DoorEnv } from "./door.ts";

export interface InferenceEnv extends ReasonerVariables, DoorEnv {
  /** Serves MiniLM's files, where it has them: static assets when deployed, and a folder under `itemwise serve`. */
  MINILM?: Fetcher;
  AI?: AiBinding;
}
