import type { Belief } from "../../maths/gaussian.ts";
import type { ItemScoring } from "../../api/scoring.ts";
import { isReadable, type ItemFeatures } from "../features/item-features.ts";
import { predict } from "../predictors/predict.ts";
import { predictNear, type Prediction } from "../predictors/predict-near.ts";
import { widen } from "../predictors/reach/widen.ts";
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
  /** Set for the bank's own predictor: what a new topic or period added to its squared error. */
  stretchVariance?: number;
}

/** The sd of difficulties about zero in a bank that has measured nothing. */
const UNMEASURED_SD = 1.2;
/** A prior is not widened past this, in logits, where it already says next to nothing. */
const WIDEST_SD = 2.5;
/** Where nothing is informative, the bank's own prior stands unless it would be widened by more than this factor. */
const WORTH_WIDENING = 1.25;

const scaled = (contributions: Contributions, factor: number): Contributions =>
  contributions.map(({ group, effect }) => ({ group, effect: factor * effect }));

/** The bank's own predictor where it can read the item, and otherwise the outside one. */
function fromContent(predictors: Predictors, { features }: ItemRecord, item: number): [Opinion | null, HelpCode[]] {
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

function fromLabel(predictors: Predictors, { rating }: ItemRecord): Opinion | null {
  const link = rating && (predictors.learned?.links ?? assumedLinks(predictors))[rating.kind];
  if (!link) return null;
  const belief = throughLink(link, { value: rating.value, noise: 0 }, predictors.bank);
  const from = rating.kind === "facility" ? "facility" : "label";
  const contributions = [{ group: from, effect: belief.mean - predictors.bank.mean }];
  return { ...belief, from, validated: link.validated, contributions };
}

/** All that a bank has learned, its mean and sd included, holds only as far as its measured items reach. */
function withinReach(
  { learned }: Predictors,
  features: ItemFeatures,
  item: number,
  opinion: Opinion,
): Opinion & { far: boolean } {
  const model = learned?.own?.model ?? learned?.reach?.model;
  if (!model || !isReadable(features) || learned?.reach?.trained.includes(item)) return { ...opinion, far: false };
  const { mean, stretchVariance } = opinion;
  const { sd, far } = widen(
    model,
    features,
    { mean, sd: opinion.sd, stretchVariance, predicted: stretchVariance !== undefined },
    { shift: learned?.reach?.shift, position: item, unknownSd: Math.hypot(UNMEASURED_SD, mean) },
  );
  return { ...opinion, sd: Math.min(sd, Math.max(opinion.sd, WIDEST_SD)), validated: opinion.validated && !far, far };
}

/**
 * Joins what the content and the label say, each weighted by the precision that it adds to the bank's own prior.
 * Labellers read the same text as predictors, so the two together are taken to be no surer than the better one.
 */
export function priorFor(
  predictors: Predictors,
  record: ItemRecord,
  item: number,
): Verdict & { contributions: Contributions } {
  const { bank } = predictors;
  const [content, help] = fromContent(predictors, record, item);
  const label = fromLabel(predictors, record);
  if (record.rating && !label) help.push("idle_rating");
  const given = [content, label].filter((opinion) => opinion !== null);
  const uninformed: Opinion = { ...bank, from: "bank", validated: false, contributions: [] };
  const opinions = (given.length > 0 ? given : [uninformed]).map((one) =>
    withinReach(predictors, record.features, item, one),
  );
  if (opinions.some(({ far }) => far) && !help.includes("unfamiliar")) help.push("unfamiliar");
  if (given.length === 0 && opinions[0].sd <= WORTH_WIDENING * bank.sd)
    return { prior: null, validated: false, from: [], help, contributions: [] };
  const gains = opinions.map(({ sd }) => Math.max((bank.sd / sd) ** 2 - 1, 0.01));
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
