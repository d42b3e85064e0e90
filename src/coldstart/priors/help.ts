import { WARNINGS } from "../predictors/warnings.ts";

/** What would give an item a better prior. */
export const HELP = {
  ...WARNINGS,
  untrained:
    "The bank has no predictor of its own yet. It trains one once about 50 items with text are answered or labelled.",
  no_signal:
    "Nothing that the item has tracks difficulty in this bank. More answered items, or traces from a stronger model, may change that.",
  idle_rating:
    "The item's label was not used. Numeric labels need two more to compare with, and labels must track what learners find hard.",
  no_minilm: "MiniLM is not available, so the text was read without its embedding.",
} as const;

export type HelpCode = keyof typeof HELP;
