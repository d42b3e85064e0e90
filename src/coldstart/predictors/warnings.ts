/** Why a prediction deserves less trust, and what would help. */
export const WARNINGS = {
  no_skill:
    "The model did not beat the mean on held-out items, so this is the mean. Train on more items, or add traces.",
  no_text: "The item has no text. Give it a stem.",
  no_traces: "The item has no traces. Supply some, or set ITEMWISE_REASONER_URL and ITEMWISE_REASONER_MODEL.",
  unknown_solver: "Traces from a model or thinking mode that training did not see were left out. Train on such traces.",
  unknown_rater:
    "A rating was left out, as its rater's scale is not known. That takes three of its ratings, or ten in a model's training.",
  truncated: "A trace was cut off, so it may raise the prediction but not lower it. Allow the solver more tokens.",
  no_embedding: "The model was trained with text embeddings, and this item has none. Make MiniLM available.",
  picture: "The item refers to a picture that the solver cannot see, so the sd is wider. Describe it in the text.",
  unfamiliar:
    "The item, its topic or the items that came with it are unlike those that the model was trained on, so the sd is wider. Train on items of its kind.",
  course_trend:
    "Difficulty rose or fell along the training file in a way that the text does not show. These items are taken to continue that course, so the sd is wider. If they do not, shuffle the training file.",
} as const;

export type Warning = keyof typeof WARNINGS;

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
