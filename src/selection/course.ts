import { clockAt, Mastery } from "../calibration/learner.ts";
import type { TopicState } from "../records/mastery.ts";
import type { Filters } from "./filters.ts";
import type { Selection, SelectionContext } from "./selection.ts";

/** After each so many responses on a topic that is not yet mastered, another gets a turn. */
const TURN = 12;

/** One learner's place in the course that a request leaves of the bank: which topic comes next, and whether it is over. */
export class Course {
  private readonly mastery: Mastery;
  private readonly clock: number;
  private readonly topics: { has(topic: number): boolean; keys(): Iterable<number> };

  constructor(
    private readonly context: SelectionContext,
    filters: Filters,
  ) {
    const { pool, values, settings, learner, now } = context;
    this.mastery = new Mastery(pool.typical, values, settings.mastery);
    this.clock = clockAt(learner, now);
    this.topics = filters.namedTopics() ?? pool.topics;
  }

  /** False in a bank whose items have no topics. */
  get exists(): boolean {
    return !this.topics.keys()[Symbol.iterator]().next().done;
  }

  /** The topics to work on, best first: the one in hand, reviews, those begun, and new ones whose prerequisites are met. */
  *order(): Generator<number> {
    const { learner, recent, pool, memoryOf } = this.context;
    const sameSitting = recent.length > 0 && this.clock === learner.proficiency.clock;
    const inHand = sameSitting
      ? pool.topicsOf(recent.at(-1)!).find((topic) => this.stateOf(topic) === "learning" && this.isOpen(topic))
      : undefined;
    // An item that is asked again at once shows nothing, so a topic of one item needs others in between. A template does not.
    const lone =
      inHand !== undefined && pool.topics.get(inHand)?.items.size === 1 && memoryOf(recent.at(-1)!).some(Boolean);
    const resting = lone || (inHand !== undefined && learner.proficiency.topics.get(inHand)!.responses % TURN === 0);
    if (inHand !== undefined && !resting) yield inHand;

    const byState: Record<TopicState, number[]> = { due: [], learning: [], new: [], mastered: [] };
    for (const topic of this.topics.keys()) byState[this.stateOf(topic)].push(topic);
    const clockOf = (topic: number): number => learner.proficiency.topics.get(topic)!.clock;
    const longestAgo = (one: number, other: number): number => clockOf(one) - clockOf(other);
    yield* byState.due.sort(longestAgo);
    const [begun, untouched] = [byState.learning.sort(longestAgo), byState.new.sort((one, other) => one - other)];
    for (const topics of resting ? [untouched, begun] : [begun, untouched])
      for (const topic of topics) if (this.isOpen(topic) && !(lone && topic === inHand)) yield topic;
    if (lone) yield* [...byState.mastered.sort(longestAgo), inHand];
  }

  /** Whether an item also belongs to a topic that the learner is not ready for. */
  isAhead(item: number): boolean {
    const topics = this.context.pool.topicsOf(item);
    return topics.length > 1 && topics.some((topic) => this.topics.has(topic) && !this.isOpen(topic));
  }

  /** Undefined unless every topic is mastered. */
  ending(): Pick<Selection, "reason" | "nextReviewAt"> | undefined {
    const topics = [...this.topics.keys()];
    if (topics.some((topic) => this.stateOf(topic) !== "mastered")) return undefined;
    return { reason: "all_mastered", nextReviewAt: this.mastery.nextReviewAt(this.context.learner, topics) };
  }

  /** A prerequisite that is outside the course cannot be worked on, so it holds nothing back. */
  private isOpen(topic: number): boolean {
    const needed = this.context.pool.prerequisites.get(topic) ?? [];
    return this.topics.has(topic) && needed.every((one) => !this.topics.has(one) || this.stateOf(one) === "mastered");
  }

  private stateOf(topic: number): TopicState {
    return this.mastery.state(this.context.learner, topic, this.clock);
  }
}
