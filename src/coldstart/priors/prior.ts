import type { Belief } from "../../maths/belief.ts";
import type { ItemScoring } from "../views/scoring.ts";
import { predict, type Prediction } from "../predictors/predict.ts";
import type { HelpCode } from "./help.ts";
import { throughLink } from "./link.ts";
import { assumedLinks, outsideModel, signalOf, type ItemRecord, type Predictors } from "./predictors.ts";

/** An item's prior on the bank's scale, or null where nothing is informative, and what it rests on. */
export interface Verdict {
  prior: Belief | null;
  validated: boolean;
  from: ItemScoring["from"];
  help: HelpCode[];
}

type Contributions = Prediction["contributions"];

interface Opinion extends Belief {
  from: Verdict["from"][number];
  validated: boolean;
  /** In logits. */
  contributions: Contributions;
}

const scaled = (contributions: Contributions, factor: number): Contributions =>
  contributions.map(({ group, effect }) => ({ group, effect: factor * effect }));

/** The bank's own predictor where it can read the item, and otherwise the outside one. */
function fromContent(predictors: Predictors, { features }: ItemRecord, item: number): [Opinion | null, HelpCode[]] {
  const { learned, bank, uploaded } = predictors;
  const own = learned?.own && { ...learned.own, prediction: predict(learned.own.model, features) };
  if (own && own.prediction.level !== null) {
    const { mean, sd, warnings, contributions } = own.prediction;
    // A model that has seen an item's evidence would count it a second time.
    const fair = own.heldOut[item]?.mean ?? mean;
    const width = Math.sqrt(sd * sd + own.ratingVariance);
    return [
      { mean: fair, sd: width, from: "bank", validated: !warnings.includes("unfamiliar"), contributions },
      warnings,
    ];
  }
  const model = outsideModel(predictors);
  const link = (learned?.links ?? assumedLinks(predictors)).outside;
  const prediction = predict(model, features);
  const signal = signalOf(model, prediction);
  const help: HelpCode[] = [...new Set([...prediction.warnings, ...(own?.prediction.warnings ?? [])])];
  if (signal && !link) help.push("no_signal");
  else if (!own && !link?.validated) help.push("untrained");
  if (!signal || !link) return [null, help];
  const contributions = scaled(prediction.contributions, (bank.sd * link.slope) / model.baseline.sd);
  const from = uploaded ? "uploaded" : "starter";
  return [{ ...throughLink(link, signal, bank), from, validated: link.validated, contributions }, help];
}

function fromRating(predictors: Predictors, { rating }: ItemRecord): Opinion | null {
  const link = rating && (predictors.learned?.links ?? assumedLinks(predictors))[rating.kind];
  if (!link) return null;
  const belief = throughLink(link, { value: rating.value, noise: 0 }, predictors.bank);
  const from = rating.kind === "facility" ? "facility" : "label";
  const contributions = [{ group: from, effect: belief.mean - predictors.bank.mean }];
  return { ...belief, from, validated: link.validated, contributions };
}

/**
 * Joins what the content and the rating say, each weighted by the precision that it adds to the bank's own prior.
 * Raters read the same text as predictors, so the two together are taken to be no surer than the better one.
 */
export function priorFor(
  predictors: Predictors,
  record: ItemRecord,
  item: number,
): Verdict & { contributions: Contributions } {
  const [content, help] = fromContent(predictors, record, item);
  const rating = fromRating(predictors, record);
  if (record.rating && !rating) help.push("idle_rating");
  const opinions = [content, rating].filter((opinion) => opinion !== null);
  if (opinions.length === 0) return { prior: null, validated: false, from: [], help, contributions: [] };
  const gains = opinions.map(({ sd }) => Math.max((predictors.bank.sd / sd) ** 2 - 1, 0.01));
  const shares = gains.map((gain) => gain / gains.reduce((sum, other) => sum + other));
  const best = opinions.reduce((first, second) => (second.sd < first.sd ? second : first));
  return {
    prior: { mean: opinions.reduce((sum, { mean }, at) => sum + shares[at] * mean, 0), sd: best.sd },
    validated: best.validated,
    from: opinions.map(({ from }) => from),
    help,
    contributions: opinions.flatMap(({ contributions }, at) => scaled(contributions, shares[at])),
  };
}
