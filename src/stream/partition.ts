import type { Context } from "./context.ts";
import { sendDeadLetters, type DeadLetter } from "./dead-letters.ts";
import { evidenceReader, type EvidenceMessage } from "./evidence-message.ts";
import type { StateSender } from "./state-sender.ts";
import { readPartition, type Delivery } from "./kafka/consume.ts";
import { claim, type Claim, type Outgoing } from "./kafka/produce.ts";
import type { Lane } from "./lane.ts";
import { PartitionState, type Published } from "./partition-state.ts";

/** A takeover folds again what came after the last commit, so commits can be rare. The bank does not wait for them. */
const COMMIT_REST = { idle: 20, leastMs: 2000, mostMs: 15_000 };
/** States are far larger than evidence, so a processor that is catching up hands them on only this often. */
const CATCHING_UP_MS = 10_000;
/** How long the bank's answer that an epoch has ended is cached. */
const ENDED_MS = 3000;

/** Folds one partition of the evidence topic, and commits its states, watermarks and offset together. */
export class Partition {
  /** Whether more evidence was waiting after the last that it folded. */
  behind = false;
  private readonly read = evidenceReader();
  private readonly ended = new Map<string, { epoch: string; until: number }>();
  private readonly commitSoon: () => void;
  private readonly moved = new Set<Lane>();
  private handedOnAt = Date.now();
  private offset: number | undefined;

  private constructor(
    private readonly context: Context,
    private readonly stateSender: StateSender,
    private readonly number: number,
    private readonly claimed: Claim,
    private readonly state: PartitionState,
  ) {
    this.commitSoon = context.scope.paced(() => this.commit(), COMMIT_REST);
  }

  /** The id is claimed before the state is read, so that no earlier holder can add to it afterwards. */
  static async open(context: Context, stateSender: StateSender, number: number): Promise<Partition> {
    const { connection, names, scope } = context;
    // A claim made after the partition has gone to another would fence that one off.
    scope.signal.throwIfAborted();
    const claimed = await claim(connection, `${names.processors}.${number}`);
    scope.onEnd(() => claimed.release());
    const state = new PartitionState(names, number);
    await state.restore(readPartition(connection, names.state, number));
    return new Partition(context, stateSender, number, claimed, state);
  }

  async take({ messages, lag }: Delivery): Promise<void> {
    const { metrics, names, scope } = this.context;
    let rows = 0;
    for (const incoming of messages) {
      scope.signal.throwIfAborted();
      const message = this.read(incoming);
      if (message) {
        const { uid, lane, header } = message;
        const held = this.state.epochOf(uid, lane) === header.epoch;
        const folding = held ? this.state.lane(uid, lane) : await this.adopt(message);
        const folded = folding?.fold(message);
        if (folded === "gap") await this.renew(message);
        else if (folding) {
          rows += folded!;
          this.state.touch(folding);
          this.moved.add(folding);
        }
      } else {
        const cause = "The message is not Itemwise evidence.";
        const letter: DeadLetter = { topic: names.evidence, partition: this.number, offset: incoming.offset, cause };
        await sendDeadLetters(this.context, [letter]);
      }
      this.offset = Number(incoming.offset) + 1;
    }
    metrics.folded.inc(rows);
    this.behind = lag > 0;
    if (this.behind && Date.now() - this.handedOnAt < CATCHING_UP_MS) return;
    this.handedOnAt = Date.now();
    for (const lane of this.moved) this.stateSender.due(lane);
    this.moved.clear();
    this.commitSoon();
  }

  async commit(): Promise<void> {
    const { processors: group, evidence: topic } = this.context.names;
    const [messages, offset] = [this.state.takeChanges(), this.offset];
    this.offset = undefined;
    await this.claimed.commit(
      messages,
      offset === undefined ? undefined : { group, topic, partition: this.number, offset },
    );
  }

  published(uid: string): Published {
    return this.state.publishedOf(uid);
  }

  /** A processor that has lost the partition is fenced off, so it cannot write older estimates over these. */
  publish(uid: string, estimates: Outgoing[], published: Published): Promise<void> {
    return this.claimed.commit([...estimates, this.state.publishing(uid, published)]);
  }

  keepOnly(banks: Set<string>): void {
    if (this.state.keepOnly(banks)) this.commitSoon();
  }

  /** A lane is taken over from the bank at the first message of an epoch, unless that epoch is over. */
  private async adopt({ uid, lane: number, header: { epoch } }: EvidenceMessage): Promise<Lane | undefined> {
    if (this.hasEnded(uid, epoch)) return undefined;
    const states = await this.context.api.lane(uid, epoch, number);
    if (!states) return void this.ended.set(uid, { epoch, until: Date.now() + ENDED_MS });
    const lane = this.state.lane(uid, number);
    lane.adopt(states);
    this.state.touch(lane);
    this.context.metrics.adopted.inc();
    return lane;
  }

  /** Evidence has expired, been lost, or gone to another partition. The shards still have it, and send it again. */
  private async renew({ uid, header: { epoch } }: EvidenceMessage): Promise<void> {
    if (this.hasEnded(uid, epoch)) return;
    await this.context.api.renew(uid, epoch);
    this.ended.set(uid, { epoch, until: Date.now() + ENDED_MS });
    this.context.metrics.gaps.inc();
  }

  private hasEnded(uid: string, epoch: string): boolean {
    const ended = this.ended.get(uid);
    return ended?.epoch === epoch && Date.now() < ended.until;
  }
}
