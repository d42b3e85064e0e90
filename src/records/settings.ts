import * as z from "zod";
import { idSchema } from "./fields.ts";
import { LIMITS } from "./limits.ts";
import { findCycle, USUAL_STANDARD } from "./mastery.ts";

const modeSchema = z.enum(["practice", "assessment"]);

/** As a browser sends it, since the two are compared as text. */
const originSchema = z
  .string()
  .max(LIMITS.idLength)
  .regex(
    /^(\*|null|[a-z][a-z0-9+.-]*:\/\/[a-z0-9._:[\]-]+)$/,
    "must be * or an origin such as https://tutor.example: in lower case, with no path, closing slash or wildcard",
  );

/** A bank's settings, complete. A request gives any of them. */
export const settingsSchema = z.strictObject({
  mode: modeSchema.describe("Learners improve in practice; an assessment measures them as they are"),
  policy: z
    .enum(["thompson", "apme", "mastery"])
    .describe("apme serves the items that are solved most efficiently; mastery also chooses the topic, and ends"),
  mastery: z
    .strictObject({
      success: z.number().min(0.05).max(0.99).default(USUAL_STANDARD.success),
      confidence: z.number().min(0.05).max(0.999).default(USUAL_STANDARD.confidence),
    })
    .describe("A topic is mastered when, with this confidence, the chance on an unseen item of it is at least success"),
  prerequisites: z
    .record(idSchema, z.array(idSchema).max(LIMITS.prerequisitesPerTopic))
    .superRefine((prerequisites, context) => {
      const cycle = findCycle(prerequisites);
      if (cycle) context.addIssue(`they form a cycle: ${cycle.slice(0, 20).join(" needs ")}. Remove one of these`);
      if (JSON.stringify(prerequisites).length > LIMITS.prerequisitesLength)
        context.addIssue(`must be at most ${LIMITS.prerequisitesLength} characters as JSON`);
    })
    .describe("The topics that must be mastered before each topic is served, under the mastery policy"),
  target_success: z.number().min(0.05).max(0.98).describe("The success rate that practice aims for"),
  stop: z
    .strictObject({
      sd: z.number().positive().max(10).optional().describe("Stop at this standard error"),
      min_items: z.int().min(1).max(1000).optional(),
      max_items: z.int().min(1).max(1000).optional(),
      cut: z.number().min(-10).max(10).optional().describe("Stop once ability is clearly above or below this"),
      confidence: z.number().gt(0.5).lt(1).optional().describe("How sure a pass or a fail must be; 0.95 if left out"),
    })
    .refine(({ min_items = 1, max_items = Infinity }) => min_items <= max_items, "min_items is above max_items")
    .describe("When a test ends"),
  score_prior: z
    .strictObject({ mean: z.number().min(-10).max(10), sd: z.number().min(0.1).max(10) })
    .nullish()
    .describe("The normal prior of a test's score. If null or never set, the bank's population when the test begins"),
  scale: z
    .enum(["floating", "held"])
    .optional()
    .describe(
      "floating keeps zero at the learners' mean; held keeps it on the measured items, and is the default with a cut",
    ),
  max_exposure: z.number().gt(0).max(1).describe("The largest share of tests that one item may appear in"),
  quotas: z
    .record(idSchema, z.number().min(0).max(1000))
    .refine((quotas) => Object.keys(quotas).length <= LIMITS.quotas, `must name at most ${LIMITS.quotas} topics`)
    .describe("Each topic's weight in a test"),
  max_new_share: z.number().min(0).max(1).describe("The largest share of a test that barely measured items may take"),
  shards: z.int().min(1).max(LIMITS.shards).describe("How many objects hold the learners. Set when the bank is made"),
  cors_origins: z.array(originSchema).max(100).describe("Sites that may call with learner tokens"),
  xapi_home_page: idSchema
    .optional()
    .describe("The platform whose xAPI accounts go by their names alone. The first statement sets it"),
  daily_tokens: z.int().min(0).describe("Reasoning tokens that scoring new items may spend in a UTC day"),
});

export type Settings = z.infer<typeof settingsSchema>;
export type Mode = Settings["mode"];
