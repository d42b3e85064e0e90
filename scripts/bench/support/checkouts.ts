import { packagePath } from "../../../src/cli/package-path.ts";

/** The builds to measure: this one, and before it any other built checkout that BASELINE names. */
export const CHECKOUTS = [
  ...(process.env.BASELINE ? [{ name: "baseline", checkout: process.env.BASELINE }] : []),
  { name: "this", checkout: packagePath(".") },
];
