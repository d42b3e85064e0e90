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
