import { InvalidArgumentError, Option, type Command } from "commander";

/** A parser for an option that takes a number from `min` to `max`. */
export function numberOption(min: number, max: number, kind: "whole" | "any" = "any"): (text: string) => number {
  return (text) => {
    const value = text.trim() === "" ? NaN : Number(text);
    if (value >= min && value <= max && (kind === "any" || Number.isInteger(value))) return value;
    throw new InvalidArgumentError(`Give a ${kind === "whole" ? "whole " : ""}number from ${min} to ${max}.`);
  };
}

const DEFAULT_PORT = 8787;
const DEFAULT_DATA = ".itemwise";

export interface ServeOptions {
  port: number;
  host: string;
  data: string;
  json?: boolean;
}

export interface ConnectOptions {
  url: string;
  data: string;
  json?: boolean;
}

export interface BankOptions extends ConnectOptions {
  bank: string;
}

/** The options of a command that starts a server. */
export function addServeOptions(command: Command): Command {
  return command
    .option("--port <n>", "0 takes any free port", numberOption(0, 65_535, "whole"), DEFAULT_PORT)
    .option("--host <address>", "0.0.0.0 serves other machines too", "127.0.0.1")
    .option("--data <folder>", "where everything is stored", DEFAULT_DATA)
    .option("--json", "print the address as JSON");
}

/** The options of a command that calls a running server. */
export function addConnectOptions(command: Command): Command {
  return command
    .addOption(
      new Option("--url <url>", "the running server").env("ITEMWISE_URL").default(`http://127.0.0.1:${DEFAULT_PORT}`),
    )
    .option("--data <folder>", "where to find the admin key, if ITEMWISE_API_KEY is not set", DEFAULT_DATA);
}

export function addBankOptions(command: Command): Command {
  return addConnectOptions(command.requiredOption("--bank <name>", "the bank"));
}
