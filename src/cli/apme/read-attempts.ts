import type { Paper } from "../../calibration/apme/arms.ts";
import { modulatedMarks, scoreOf } from "../../records/outcome.ts";
import { describeSummary, type ResponseFile } from "../../formats/read.ts";
import { skipUngraded } from "../skip-ungraded.ts";

/** A response file's marks and times, by item. */
export async function readAttempts({ batches, summary }: ResponseFile): Promise<Paper> {
  const paper: Paper = { items: new Map(), lowestMarks: 0 };
  for await (const batch of batches) {
    for (const response of batch) {
      const score = scoreOf(response);
      if (score === undefined) {
        skipUngraded(summary, response.line);
        continue;
      }
      const { item, min_marks: lowest = 0, time_ms: timeMs } = response;
      paper.lowestMarks = Math.min(paper.lowestMarks, lowest);
      if (!paper.items.has(item)) paper.items.set(item, []);
      paper.items.get(item)!.push({ marks: modulatedMarks(response, score) + lowest, timeMs, count: 1 });
    }
  }
  console.error(describeSummary(summary));
  return paper;
}
