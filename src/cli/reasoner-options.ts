import { InvalidArgumentError, Option, type Command } from "commander";
import { PROFILES, type Profile } from "../coldstart/traces/profiles.ts";
import { REASONER_DEFAULTS } from "../inference/reasoner/defaults.ts";
import { numberOption } from "./number-option.ts";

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

/** Adds the options of `ReasonerOptions`. Pass the command's parsed options to `ensureTraces` as they are. */
export function addReasonerOptions(command: Command): Command {
  const { concurrency, maxTokens, tokenBudget, timeoutMs } = REASONER_DEFAULTS;
  const whole = (flags: string, about: string, max: number, value: number): Option =>
    new Option(flags, about).argParser(numberOption(1, max, "whole")).default(value);
  const options = [
    new Option("--profiles <names>", `solver profiles (default: ${PROFILES.join(",")})`).argParser(profileList),
    whole("--concurrency <n>", "requests at a time", 1024, concurrency),
    whole("--max-tokens <n>", "the longest trace", 100_000, maxTokens),
    whole("--token-budget <n>", "the most tokens that this run may spend", 1e12, tokenBudget),
    whole("--timeout <seconds>", "how long a request may be silent", 3600, timeoutMs / 1000),
  ];
  for (const option of options) command.addOption(option.helpGroup("Getting traces, with ITEMWISE_REASONER_URL set:"));
  return command;
}
