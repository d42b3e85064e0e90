import { InvalidArgumentError, Option, type Command } from "commander";
import { PROFILES, type Profile } from "../coldstart/traces/prompts.ts";
import { REASONER_DEFAULTS, REASONER_LIMITS } from "../inference/reasoner/defaults.ts";
import { numberOption } from "./options.ts";

export interface ReasonerOptions {
  profiles?: readonly Profile[];
  concurrency?: number;
  maxTokens?: number;
  tokenBudget?: number;
  /** In seconds. */
  timeout?: number;
}

function profileList(text: string): Profile[] {
  const names = text.split(",").map((name) => name.trim().toLowerCase());
  const profiles = PROFILES.filter((profile) => names.includes(profile));
  if (profiles.length === new Set(names).size) return profiles;
  throw new InvalidArgumentError(`Give some of ${PROFILES.join(", ")}, separated by commas.`);
}

const whole = (flags: string, about: string, max: number): Option =>
  new Option(flags, about).argParser(numberOption(1, max, "whole"));

/** The options that shape one request. Their defaults come from the environment, which is read later. */
export function requestOptions(): Option[] {
  const { maxTokens, timeoutMs } = REASONER_DEFAULTS;
  return [
    whole(
      "--max-tokens <n>",
      `the longest trace (default: ITEMWISE_REASONER_MAX_TOKENS, or ${maxTokens})`,
      REASONER_LIMITS.maxTokens,
    ),
    whole(
      "--timeout <seconds>",
      `how long a request may be silent (default: ITEMWISE_REASONER_TIMEOUT, or ${timeoutMs / 1000})`,
      REASONER_LIMITS.timeoutSeconds,
    ),
  ];
}

/** Adds the options of `ReasonerOptions`. Pass the command's parsed options to `ensureTraces` as they are. */
export function addReasonerOptions(command: Command): Command {
  const options = [
    new Option("--profiles <names>", `solver profiles (default: ${PROFILES.join(",")})`).argParser(profileList),
    whole("--concurrency <n>", "requests at a time", 1024).default(REASONER_DEFAULTS.concurrency),
    whole("--token-budget <n>", "the most tokens that this run may spend", 1e12).default(REASONER_DEFAULTS.tokenBudget),
    ...requestOptions(),
  ];
  for (const option of options) command.addOption(option.helpGroup("Getting traces, with ITEMWISE_REASONER_URL set:"));
  return command;
}
