// Selection's tuned constants. Each says how it was chosen. "By judgement" means that no comparison with other values is on record.
// After a change, run `itemwise simulate` for practice, and scripts/evaluate/{tcals,decisions}.ts for tests.

// New items and anchors

/** An item is new while its difficulty's sd is above this. By judgement: a typical item's sd after about 30 responses. */
export const NEW_ITEM_SD = 0.42;
/** An item with an sd up to this is an anchor, which holds the scale in place. It is two rows of the item index below new: 0.42 / 1.25². */
export const ANCHOR_SD = 0.2688;
/** A learner whose ability has an sd below this tells a new item nearly as much as one known exactly. By judgement. */
export const KNOWN_ABILITY_SD = 0.7;
/** A measured item's variance counts as at most this over its n responses. By judgement: twice a typical item's 6/n. */
export const MOST_VARIANCE = 12;

// Practice: the shortlist

/** In simulation, eight items measured a bank as well as twelve, in two thirds of the time. */
export const SHORTLIST = 8;
/** How many of a request's topics share the shortlist. By judgement. */
export const TOPICS_AT_ONCE = 2;
/** The sds, in logits, of the draws that are easier and harder than the target. By judgement: hard items are seldom needed, so they are sought further. */
export const EASIER_SPREAD = 0.6;
export const HARDER_SPREAD = 1.5;
/** Among items of one difficulty, the chance of being drawn goes as this power of the sd. By judgement. */
export const UNCERTAINTY_POWER = 8;
/** The share of picks kept for anchors. Without any, new items missed the anchors' scale by up to a logit. Its size is by judgement. */
export const LINKING_SHARE = 0.25;
/** Anchors get all their picks once they are this share of the bank, so that a few are not overused. By judgement. */
export const AMPLE_ANCHORS = 1 / 10;
/** New items are offered to every learner once they are this share of the bank. By judgement. */
export const MANY_NEW = 1 / 3;

// Practice: an item's utility, in squared logits of distance from the target. All are by judgement.

/** Ability and difficulty are drawn with this share of their sds. The gain in precision does the rest of the exploring. */
export const PRACTICE_DRAW_WIDTH = 0.3;
/** The weight of what an answer would teach the bank. */
export const GAIN_WEIGHT = 100;
/** The weight of a request's `risk`. */
export const RISK_WEIGHT = 1.5;
/** The cost of an item that the learner answered lately. */
export const REPEAT_COST = 2;
/** The most utility that is given up to move the expected success by one. Past that, the target is out of reach. */
export const TARGET_PRICE = 120;
/** An item of a set brings the others, so the mean chance on up to this many of them stands for its own. */
export const STEPS_WEIGHED = 20;

// Practice: holding the target

/** How far expected success may be from the target. By judgement. */
export const SLACK = 0.003;
/** The slack for a newcomer's first answers among new items, as even odds find the level of both sooner. By judgement. */
export const PLACEMENT_SLACK = 0.3;
export const PLACEMENT_ANSWERS = 10;
/**
 * The share of an ability estimate's shrinkage that the target undoes, and the most that it moves, in logits. Without
 * it, the weakest sixth of simulated learners scored 0.62 and the strongest 0.79 for a target of 0.7. The sizes are by judgement.
 */
export const SHRINKAGE_UNDONE = 0.9;
export const MOST_TARGET_SHIFT = 0.4;

// Practice: repeats and topics. All are by judgement.

/** An item comes back after a tenth of the bank, but after no fewer than this many others. */
export const SHORTEST_WINDOW = 20;
/** How many of the latest items keep the rest of their group away. */
export const GROUP_WINDOW = 5;
/** An easy or a missed item may come back after this many others. */
export const EASY_WINDOW = 5;
/** Easy items come back early when all the rest are this far below the target. */
export const TOO_HARD = 0.05;
/** In a course, missed items take at most this share of the picks. */
export const MISSED_SHARE = 0.25;
/** For `weak_topics`, how many topics are tried, and the share of its sd with which each one's ability is drawn. */
export const WEAK_TOPICS_TRIED = 3;
export const TOPIC_DRAW_WIDTH = 0.5;

// Tests

/** Ability is drawn with this share of its sd. A draw at full width makes tests longer, and buys only variety. Its size is by judgement. */
export const TEST_DRAW_WIDTH = 0.25;
/** The least sd of a score's prior: however alike the candidates have been, the next may differ. By judgement. */
export const NARROWEST_PRIOR = 0.5;
/** A new item is pretested on learners within this many logits, plus its own sd, of its difficulty. By judgement. */
export const PRETEST_REACH = 1;
/** The sd, in logits, of the places near the ability at which new items are looked for. By judgement. */
export const PRETEST_SPREAD = 0.3;
/** How far from the score toward the cut a test for a decision aims. Halfway shortens tests with a far cut by a tenth. */
export const TOWARD_CUT = 0.5;
/**
 * The distances from the cut, in logits, at which the sequential test weighs the answers. Any weights that add up to 1 hold
 * the confidence. By judgement: the far one ends a test soon for a clear candidate, and the near one settles a close one.
 */
export const CUT_ALTERNATIVES = [
  { distance: 0.5, weight: 0.25 },
  { distance: 1, weight: 0.5 },
  { distance: 2, weight: 0.25 },
];

// Tests: exposure control. Both are by judgement.

/** An item that has lain idle can make up for at most this many finished tests. */
export const CREDIT_TESTS = 100;
/** An item at its cap must give a test that has had its share at least this much of its peak information. */
export const LEAST_FIT = 0.3;
