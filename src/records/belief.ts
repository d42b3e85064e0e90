import * as z from "zod";

export const beliefSchema = z.object({ mean: z.number(), sd: z.number() }).describe("In logits");
