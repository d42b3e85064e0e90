import { describeItem } from "../../../calibration/bank/describe.ts";
import { EVIDENCE_WIDTH } from "../../../calibration/evidence.ts";
import { sum } from "../../../maths/statistics.ts";
import { Replay } from "../../../calibration/review/replay.ts";
import type { ItemHistory } from "../../../api/browse.ts";
import { singleFlight } from "../../../pacing.ts";
import { specOf, type StoredItem } from "../../../engine/listing.ts";
import { Cache } from "../../cache.ts";
import type { LiveBank } from "../live-bank.ts";

/** About what one item's replay takes in memory, at its largest. */
const REPLAY_BYTES = 100_000;
/** One request asks the shards for this many stretches in all, each of a few milliseconds. */
const STRETCHES = 64;
const STRETCH_ENTRIES = 4000;

/** One item's replay, and how far into each shard's log it has come. */
class ReplayCursor {
  readonly advance = singleFlight(() => this.read());
  progress = 0;
  /** The counts of amendments when it began. A correction since then outdates it. */
  readonly amendments: string;
  private watermarks: number[] = [];

  constructor(
    private readonly bank: LiveBank,
    private readonly item: number,
    readonly replay: Replay,
  ) {
    this.amendments = JSON.stringify(bank.amendments);
  }

  private async read(): Promise<void> {
    const { bank, item, replay } = this;
    const shards = bank.shards();
    this.watermarks = shards.map((_, shard) => this.watermarks[shard] ?? 0);
    const ends = this.watermarks.map((watermark, shard) => Math.max(watermark, bank.checkpoints.watermark(shard)));
    const { responses } = bank.model.describe(item);
    const left = (): number => Math.max(...ends.map((end, shard) => end - this.watermarks[shard]));
    for (let asked = 0; asked < STRETCHES && replay.responses < responses && left() > 0; asked += shards.length)
      await this.round(ends, Math.ceil(left() / STRETCH_ENTRIES));
    // Once it has as many responses as the bank counts, the rest of the log holds none.
    if (replay.responses >= responses) this.watermarks = ends;
    this.progress = left() > 0 ? sum(this.watermarks) / sum(ends) : 1;
  }

  /** Evidence has no clock. Shards fill at about one rate, so reading them in step keeps close to the order of arrival. */
  private async round(ends: number[], roundsLeft: number): Promise<void> {
    const { watermarks } = this;
    const stretches = await Promise.all(
      this.bank.shards().map((shard, number) => {
        const share = Math.ceil((ends[number] - watermarks[number]) / roundsLeft);
        return shard.evidenceOn(this.item, watermarks[number], watermarks[number] + share);
      }),
    );
    const rows = stretches.flatMap(({ evidence, sequence }, shard) =>
      sequence.map((number, row) => ({ place: number / ends[shard], evidence, row })),
    );
    for (const { evidence, row } of rows.sort((a, b) => a.place - b.place))
      this.replay.add(evidence, row * EVIDENCE_WIDTH);
    this.watermarks = stretches.map(({ last }) => last);
  }
}

/** Items' histories, worked out from the shards' logs. They are cached, so that asking again reads only what is new. */
export class Histories {
  private readonly cursors = new Cache<number, ReplayCursor>(() => REPLAY_BYTES);

  constructor(private readonly bank: LiveBank) {}

  async of({ item, listing }: StoredItem): Promise<ItemHistory> {
    const { bank, cursors } = this;
    let cursor = cursors.get(item);
    if (cursor?.replay.keyRevision !== listing.keyRevision || cursor.amendments !== JSON.stringify(bank.amendments))
      cursor = new ReplayCursor(bank, item, new Replay(listing.keyRevision));
    Cache.makeRoom();
    cursors.set(item, cursor);

    await cursor.advance();
    const { values, topics } = bank.model.save();
    const spec = specOf(listing);
    const view = cursor.replay.view(
      (state) => describeItem(spec, state, { values, topics }),
      bank.model.describe(item),
      values,
    );
    return { progress: cursor.progress, ...view };
  }
}
