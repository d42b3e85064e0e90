// The model's tuned constants. Each says how it was chosen. "By judgement" means that no comparison with other values is on record.

// The learner's filter

/** The share of form that outlasts one response. By judgement: a spell lasts about ten responses. */
export const FORM_PERSISTENCE = 0.9;
/** Half of form is gone after this many seconds. By judgement: a spell ends with the sitting. */
export const FORM_SECONDS = 3600;
/** A topic's steady gain goes as ln(1 + responses / this). From 15 to 30, simulated courses came out alike. */
export const STEADY_PRACTICE = 20;
/** The variance that a response adds to the learner's speed. By judgement. */
export const SPEED_PROCESS_VARIANCE = 0.001;
/** The variance of a new learner's speed. By judgement. */
export const SPEED_VARIANCE = 0.15;
/**
 * What a practice bank assumes of time and of learning, until its log says otherwise. By judgement: the public logs show
 * 0.18 to 0.47 for the first, and lie either side of the second.
 */
export const USUAL_CHANGE = { forgetting: 0.25, topicProcessVariance: 0.02, absenceVariance: 0.3 };

// Time away

/** The seconds away after which a new topic has lost `forgetting`·ln 2. By judgement, with algebra2005 and flashcards in view. */
export const FIRST_STABILITY = 2 * 86_400;
/** The share of what has faded that one response restores. By judgement, with the same logs in view. */
export const RELEARNING = 0.3;
/** After so many responses there is half as much to forget as after very many. By judgement. */
export const HALF_LEARNED = 3;
/** A belief has widened by half of the bank's `absenceVariance` after this many seconds. By judgement. */
export const HALF_WIDENED = 90 * 86_400;

// Memory of an item

/** The seconds assumed between two responses when either has no date. By judgement. */
export const UNDATED_GAP = 20;
/** The share of a memory's recall trace that outlasts another attempt. By judgement, with statistics-cloze in view. */
export const RECALL_PERSISTENCE = 0.6;
/** A retry is half as fresh as a first attempt after this many other responses, or this many seconds. By judgement. */
export const FRESH_RESPONSES = 1.5;
export const FRESH_SECONDS = 600;
/** For a bank's only learner, about so many attempts count in full toward an item. By judgement, with flashcards in view. */
export const LONE_ATTEMPTS = 20;

// Hints

/**
 * What is believed of the worth of an answer after one hint, before any data. Where every miss is put right with hints, no
 * log can correct it. In simulated classes of that kind, a mean of 0.25 declared 19% of topics too soon, and 0.1 about 12%.
 */
export const HINT_CREDIT = { mean: 0.1, variance: 0.25 ** 2 };

// Mastery

/**
 * How far a response moves its topic's recent misses, and the logits of margin that mastery needs for each unit of them
 * beyond what the standard allows. Chosen together on algebra2005, assistments2009 and statics2011: steps from 0.4 to 0.6
 * did about as well.
 */
export const RECENT_STEP = 0.5;
export const MISS_MARGIN = 3;
/**
 * For this many seconds after its latest response, a mastered topic stays so down to this share of the confidence.
 * Otherwise it would fall due at once, or at the first miss on another topic. In simulated courses a day did as well as a
 * week, and keeping the margin for ever left less known for the same answers.
 */
export const KEPT_SHARE = 0.875;
export const KEPT_SECONDS = 86_400;

// The forecast

/** The share of each of a learner's trends that outlasts a response. By judgement, with the public logs in view. */
export const TREND_PERSISTENCE = { earlierSurprise: 0.6, spell: 0.85, wrongDelay: 0.97 };
/**
 * Traits and loadings are fitted to each other in turn, so each item starts with a loading of its own of up to half this.
 * By judgement.
 */
export const TRAIT_SEED = 0.3;

/** Loadings follow about an item's last 200 responses, as the traits that they refer to are still settling. By judgement. */
export const LOADING_PERSISTENCE = 0.995;
/** The prior precisions of an item's own loadings. By judgement. */
export const [CONTEXT_PRECISION, TRAIT_PRECISION] = [3, 4];
/** The prior of each feature's weight, and how many responses the weights remember at most. By judgement. */
export const FEATURE_PRIOR = { sd: 0.25, bound: 5 };
export const FEATURE_MEMORY = 12_000;

// Times. All by judgement.

/** A response is rapid below a tenth of the item's typical time, though never above 5 s. In ln(seconds). */
export const [RAPID_SHARE, RAPID_CEILING] = [Math.log(0.1), Math.log(5)];
/** It is also rapid below 0.6 s, unless that is more than a quarter of what this bank's learners usually take. */
export const [RAPID_FLOOR, FLOOR_SHARE] = [Math.log(0.6), Math.log(0.25)];
/** The slope of the logistic by which effort rises through that limit. */
export const RAPID_SHARPNESS = 8;
/** Only so many of a learner's responses count toward the bank's pace, so that one clicker cannot set it. */
export const PACED_RESPONSES = 5;
/** Residuals are cut off at the first number of sds. A time over an hour is ignored past the second. */
export const [CLIP, OUTLIER] = [2.5, 5];
/** The starting pace and noise count for so many responses: it takes a class, not a few clickers, to show that a bank is quick. */
export const [PRIOR_PACED, PRIOR_TIMED] = [60, 10];
/** The sums remember this many responses at most, so that an old bank still follows its learners. */
export const TIME_MEMORY = 200_000;

// Items. All by judgement.

/** The prior sds, of difficulty and relatively of discrimination, in the belief at which the fold linearises a response. */
export const [FOLD_DIFFICULTY_SD, FOLD_SLOPE_SD] = [1.4, 0.3];
/** The relative sd of a discrimination that was given, but not fixed. */
export const GIVEN_SLOPE_SD = 0.15;
/** In empirical Bayes, the starting values count for as much as this many well-measured items. */
export const PRIOR_ITEMS = 3;
/** However alike a bank's items have been, the next one may differ. */
export const MIN_DIFFICULTY_SD = 0.5;
/** Evidence contradicts a prior at this many standard errors, and this many logits. */
export const [FAR_ERRORS, FAR_LOGITS] = [2.8, 0.5];
/** An item's success rate is measured at this precision of its logit, or after this many responses if nearly all pass or fail. */
export const [MEASURED_PRECISION, MEASURED_RESPONSES] = [8, 100];
/** One response is worth at most this many right-or-wrong ones. Before any, the item has this much squared residual. */
export const [MOST_MARKS, PRIOR_RESIDUAL] = [10, 0.5];
/** At this precision of its intercept, half of an item's shrinkage is undone for learners with long records. */
export const HALF_UNSHRUNK = 4;

// Effects

/**
 * Firm thresholding: an effect is 0 up to the first number of standard errors, and counts in full from the second. With a
 * single threshold at 2.5, one simulated small bank in twenty had two answers, by where its refit began.
 */
export const SHOWN = { from: 2.2, to: 3 };
/** Differences within learners need to show a gain by this share of that. By judgement. */
export const WITHIN_ERROR = 0.8;
/** Items count as drawn at random once the second share of an amount's variance lies within them, and not at all below the first. By judgement. */
export const [FIXED_ORDER, FREE_ORDER] = [0.25, 0.5];
/** In a shorter record, such as one quiz, a good spell cannot be told from a run of items that are alike. By judgement. */
export const SHOWS_SPELLS = 100;
/** Repeats count in full down to this slope, beside first attempts' 1, of their logit on the learner's lead. By judgement, with statistics-cloze in view. */
export const FULL_REPEAT_SLOPE = 0.7;
/** The prior chance that nobody guesses. The rest lies on shares from 0 to 1, with a density that rises to 1. By judgement. */
export const NO_GUESSING = 0.6;
/** Guessing is phased in between these posterior probabilities that there is any, for the same reason as `SHOWN`. */
export const GUESSING_SHOWN = { from: 0.55, to: 1 };
/** Guessing is judged as if every learner had at least this chance of knowing the answer. By judgement. */
export const LEAST_KNOWN = 0.03;

// The population and the scale. All by judgement, with the simulated quizzes and courses in view.

/** N(0, 1) counts for as much as this many well-measured learners. */
export const PRIOR_LEARNERS = 8;
/** Before any are seen, groups differ with this variance, which counts for this many of them. */
export const [PRIOR_BETWEEN, PRIOR_GROUPS] = [0.1, 0.5];
/** The spread stays one logit until it differs from that by this many standard errors. */
export const SPREAD_THRESHOLD = 2.5;
/** How far an anchor may sit from its given difficulty in this bank without the scale being at fault. */
export const MISFIT = 0.1;
/** An anchor or a reference disagrees with the rest at this many standard errors, and this many logits. */
export const [STRAY_ERRORS, STRAY_LOGITS] = [3, 0.5];
/** Prior precisions for how far anchors may move the scale's unit, relatively, and its zero from the learners'. */
export const [UNIT_PRECISION, ORIGIN_PRECISION] = [50, 1];
/** Estimates from elsewhere set the scale if there are this many, or at least three that are a third of the answered items. */
export const ENOUGH_BORROWED = 10;
/** The scale is held by up to so many items, each measured to this sd. */
export const [MOST_REFERENCES, REFERENCE_SD] = [1000, 0.7];
/** It takes hold once the references' precisions add up to so much, and so many learners are measured. */
export const HOLDING = {
  busy: { precision: 250, learners: 50 },
  // One class is enough when it has finished, as the next may be abler.
  quiet: { precision: 30, learners: 20 },
};
/** A correction that would move the same learners by this many logits has changed what the references meant. */
export const CORRECTED_SHIFT = 0.15;

// The order of a log's rows. All by judgement, with simulated files in view that were sorted in twenty ways.

/** So many right answers and so many wrong ones seldom come sorted by chance. */
export const SEVERAL = 4;
/**
 * A log is sorted by score if this share of the learners with both kinds of answer have one kind first, or this share of
 * those with several of each have their misses first. The second is lower, as a sorted file may be only a part of the log.
 */
export const SORTED_SHARES = { varied: 0.9, mixed: 0.4 };
/** A log ranks its learners at this correlation of their places and scores. Two years that are 2 logits apart give about 0.6. */
export const RANKED_CORRELATION = 0.7;
/** This many times as many items as before count as a new form. */
export const FORM_GROWTH = 1.1;
/** There are no forms if over this share of the learners went on to a later one. */
export const MOST_OUTGROWN = 0.2;
/** An item has its stretch of the log to itself at this share of it. Ages are coarse, so that can look far less than all. */
export const ALONE = 0.3;

// Drift and low discrimination. All by judgement, with false flags on simulated sound items in view.

/** The factor on the odds of success that Page's test looks for: 1.5 logits. */
export const DRIFT_ODDS = 4.5;
/** An alarm needs a likelihood ratio of this times (1 + responses / 100)², as each response is a chance of a false one. */
export const DRIFT_THRESHOLD = 1100;
/** An alarm follows a change by about this many responses. */
export const ALARM_DELAY = 20;
/** A refit confirms a drift at this many standard errors, and this many logits. */
export const [CONFIRMING_ERRORS, CONFIRMING_LOGITS] = [2.5, 1];
/** The precision about d that the evidence from before a drift keeps. */
export const KEPT_PRECISION = 0.3;
/** A drift is over once the item is back within this many logits of where it was. */
export const RETURN_GAP = 0.8;
/** A change within an item's first 30 responses is a poor start, not a drift. So no alarm counts before this many. */
export const SETTLING_RESPONSES = 30 + ALARM_DELAY;
/** A drift is forgotten once the item has ten times the responses that it had then, and this many more. */
export const DRIFT_MEMORY = 1000;
/** A discrimination is low below the first, or below the second share of the bank's usual one. */
export const [LOW_DISCRIMINATION, LOW_SHARE] = [0.3, 0.45];

// Wrong keys. All by judgement, with the simulated banks of scripts/evaluate/mis-keyed.ts in view.

/** A key is not judged on fewer responses. */
export const KEY_RESPONSES = 12;
/**
 * A key is doubted at a log Bayes factor of a threshold + CAUTION / responses: early looks are many, and prove little.
 * Chosen options say far more than scores do, so they can be held to a higher threshold.
 */
export const [SCORES_THRESHOLD, ANSWERS_THRESHOLD, CAUTION] = [0.2, 2, 70];
/** In a class smaller than the first, an item that fewer than the second share get right has the scores of a mis-keyed one. */
export const [SMALL_CLASS, VERY_HARD_SHARE] = [60, 0.15];
/** An item that many get right may only be flat, unless they are weaker than the rest by this many standard errors. */
export const FLAT_ERRORS = 2;
/** The key's choosers and a rival's are not independent, so the two factors count for this share of their sum. */
export const OVERLAP = 0.7;
/** The relative sd of a slope, around the usual one. */
export const KEY_SLOPE_SD = 0.45;
/** The share of wrong answers that one distractor may draw. */
export const DISTRACTOR_SHARES = [0.15, 0.33, 0.33, 0.6, 1];
