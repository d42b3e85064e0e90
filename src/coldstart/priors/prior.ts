import type { Belief } from "../../maths/gaussian.ts";
import type { ItemScoring } from "../../api/scoring.ts";
import { isReadable, type ItemFeatures } from "../features/item-features.ts";
import { predict, predictNear, type Prediction } from "../predictors/predict.ts";
import { widen } from "../predictors/extrapolation/widen.ts";
import { EXTRAPOLATION } from "../tuning.ts";
import type { HelpCode } from "../predictors/warnings.ts";
import { throughLink } from "./link.ts";
import { assumedLinks, outsideModel, signalOf, type ItemRecord, type Predictors } from "./predictors.ts";

/** An item's prior on the bank's scale, or null where nothing is informative, and what it rests on. */
export interface PriorEstimate {
  prior: Belief | null;
  validated: boolean;
  from: ItemScoring["from"];
  help: HelpCode[];
}

type Contributions = Prediction["contributions"];

interface SourcePrior extends Belief {
  from: PriorEstimate["from"][number];
  validated: boolean;
  /** In logits. */
  contributions: Contributions;
  /** Set for the bank's own predictor: what a new topic or period added to its squared error. */
  stretchVariance?: number;
}

/** The sd of difficulties about zero in a bank that has measured nothing. */
const UNMEASURED_SD = 1.2;

const scaled = (contributions: Contributions, factor: number): Contributions =>
  contributions.map(({ group, effect }) => ({ group, effect: factor * effect }));

/** The bank's own predictor where it can read the item, and otherwise the outside one. */
function fromContent(predictors: Predictors, { features }: ItemRecord, item: number): [SourcePrior | null, HelpCode[]] {
  const { learned, bank, uploaded } = predictors;
  const own = learned?.own && { ...learned.own, prediction: predictNear(learned.own.model, features) };
  if (own && own.prediction.level !== null) {
    const { mean, sd, warnings, contributions, stretchVariance } = own.prediction;
    // A model that has seen an item's evidence would count it a second time.
    const fair = own.heldOut[item]?.mean ?? mean;
    const width = Math.sqrt(sd * sd + own.ratingVariance);
    return [{ mean: fair, sd: width, from: "bank", validated: true, contributions, stretchVariance }, warnings];
  }
  const model = outsideModel(uploaded, learned?.raters);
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

function fromLabel(predictors: Predictors, { rating }: ItemRecord): SourcePrior | null {
  const link = rating && (predictors.learned?.links ?? assumedLinks(predictors))[rating.kind];
  if (!link) return null;
  const belief = throughLink(link, { value: rating.value, noise: 0 }, predictors.bank);
  const from = rating.kind === "facility" ? "facility" : "label";
  const contributions = [{ group: from, effect: belief.mean - predictors.bank.mean }];
  return { ...belief, from, validated: link.validated, contributions };
}

/** All that a bank has learned, its mean and sd included, holds only as far as its measured items reach. */
function widenIfFar(
  { learned }: Predictors,
  features: ItemFeatures,
  item: number,
  source: SourcePrior,
): SourcePrior & { far: boolean } {
  const model = learned?.own?.model ?? learned?.reach?.model;
  if (!model || !isReadable(features) || learned?.reach?.trained.includes(item)) return { ...source, far: false };
  const { mean, stretchVariance } = source;
  const { sd, far } = widen(
    model,
    features,
    { mean, sd: source.sd, stretchVariance, predicted: stretchVariance !== undefined },
    { shift: learned?.reach?.shift, position: item, unknownSd: Math.hypot(UNMEASURED_SD, mean) },
  );
  return {
    ...source,
    sd: Math.min(sd, Math.max(source.sd, EXTRAPOLATION.widestSd)),
    validated: source.validated && !far,
    far,
  };
}

/**
 * Joins what the content and the label say, each weighted by the precision that it adds to the bank's own prior.
 * Labellers read the same text as predictors, so the two together are taken to be no surer than the better one.
 */
export function priorFor(
  predictors: Predictors,
  record: ItemRecord,
  item: number,
): PriorEstimate & { contributions: Contributions } {
  const { bank } = predictors;
  const [content, help] = fromContent(predictors, record, item);
  const label = fromLabel(predictors, record);
  if (record.rating && !label) help.push("idle_rating");
  const given = [content, label].filter((source) => source !== null);
  const uninformed: SourcePrior = { ...bank, from: "bank", validated: false, contributions: [] };
  const sources = (given.length > 0 ? given : [uninformed]).map((one) =>
    widenIfFar(predictors, record.features, item, one),
  );
  if (sources.some(({ far }) => far) && !help.includes("unfamiliar")) help.push("unfamiliar");
  if (given.length === 0 && sources[0].sd <= EXTRAPOLATION.worthWidening * bank.sd)
    return { prior: null, validated: false, from: [], help, contributions: [] };
  const gains = sources.map(({ sd }) => Math.max((bank.sd / sd) ** 2 - 1, 0.01));
  const shares = gains.map((gain) => gain / gains.reduce((sum, other) => sum + other));
  const best = sources.reduce((first, second) => (second.sd < first.sd ? second : first));
  return {
    prior: { mean: sources.reduce((sum, { mean }, at) => sum + shares[at] * mean, 0), sd: best.sd },
    validated: best.validated,
    from: sources.map(({ from }) => from),
    help,
    contributions: sources.flatMap(({ contributions }, at) => scaled(contributions, shares[at])),
  };
}
