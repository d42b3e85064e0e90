import { InvalidArgumentError } from "commander";

/** A parser for an option that takes a number from `min` to `max`. */
export function numberOption(min: number, max: number, kind: "whole" | "any" = "any"): (text: string) => number {
  return (text) => {
    const value = text.trim() === "" ? NaN : Number(text);
    if (value >= min && value <= max && (kind === "any" || Number.isInteger(value))) return value;
    throw new InvalidArgumentError(`Give a ${kind === "whole" ? "whole " : ""}number from ${min} to ${max}.`);
  };
}
