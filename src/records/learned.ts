import * as z from "zod";

/** The bank-wide quantities that people ask about, in logits on the bank's scale. */
export const learnedSchema = z.object({
  difficulty_mean: z.number().describe("Where an item with no prior starts"),
  difficulty_sd: z.number(),
  discrimination: z.number().describe("The typical item's"),
  discrimination_log_sd: z.number().describe("The sd, over items, of its logarithm"),
  guessing: z.number().describe("The chance of a lucky answer, as a share of one in the number of options"),
  learner_mean: z.number().describe("Where learners start: 0, unless items with given parameters set the scale"),
  learner_sd: z.number(),
  practice_gain: z.number().describe("What a learner's first 100 responses add to their ability"),
  topic_gain: z.number().describe("What their first 10 on a topic add there"),
  forgetting: z.number().describe("What a month away takes from a topic that was practised in one sitting"),
  hint_credit: z.number().describe("The share of its score that an answer keeps after one hint"),
  form_sd: z.number().describe("The size of short-lived swings in a learner's ability"),
  topic_sd: z.number().nullable().describe("How much a learner's ability differs between topics; null without topics"),
  time_correlation: z.number().nullable().describe("Of items' typical log time and difficulty; null without times"),
});

export type Learned = z.infer<typeof learnedSchema>;
