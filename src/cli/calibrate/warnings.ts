import type { Fit } from "../../calibration/batch/fit.ts";
import { unlinkedParts } from "../../calibration/batch/links.ts";
import { counted } from "../../records/text.ts";
import type { CalibratedItem } from "./calibration.ts";
import type { Log } from "./read-log.ts";

const NAMED = 3;

/** What puts the fit as a whole in doubt. */
export function warningsOf(log: Log, fit: Fit, items: CalibratedItem[]): string[] {
  const warnings: string[] = [];
  if (!fit.converged) warnings.push("The fit did not converge. Priors or a simpler --model may help.");
  const parts = unlinkedParts(
    fit.rows,
    [...items.keys()].filter((item) => items[item].fixed),
  );
  if (parts.length > 1) {
    const named = parts.slice(0, NAMED).map((part) => `${counted(part.length, "item")} with ${items[part[0]].id}`);
    warnings.push(
      `The responses fall into ${parts.length} forms that nothing links (${named.join("; ")}${parts.length > NAMED ? "; …" : ""}). They have no learner or item in common, so difficulties and scores cannot be compared from one to another. Link them with common items, or with --anchors on each.`,
    );
  }
  for (const { id, flags } of items)
    for (const { kind, detail } of flags)
      if (kind === "anchor_misfit") warnings.push(`Anchor ${id} does not fit. ${detail}`);
  if (log.inSeveralCohorts > 0)
    warnings.push(
      `Found ${counted(log.inSeveralCohorts, "learner")} in more than one cohort. Each counts as one person, in the cohort named first. If cohorts reuse ids, give their learners ids of their own.`,
    );
  return warnings;
}
