import type { ItemContent } from "../../api/next.ts";
import type { AnswerKey } from "../../records/grading.ts";
import { SHARD_LEASE_MS } from "../bank/publisher.ts";
import { Cache } from "../cache.ts";
import type { Stub } from "../objects.ts";
import { singleFlight } from "../../pacing.ts";
import { fromRevisionKey, LeasedCatalogue } from "./catalogue.ts";
import { keyHistory, type KeyHistories } from "../../engine/marking.ts";

/** After this long, a shard asks the bank how the estimates have moved. */
const FRESH_MS = 500;

/** Keeps a shard's catalogue fresh, and fetches from the bank what the catalogue does not hold. */
export class Lease {
  readonly catalogue: LeasedCatalogue;
  private askedAt = 0;
  private renewedAt = 0;
  private needed = 0;
  private readonly renewOnce = singleFlight(() => this.fetchChanges());

  constructor(
    uid: string,
    private readonly shard: number,
    /** A stub breaks for good once its object fails, so each call takes a new one. */
    private readonly bank: () => Stub<"Bank">,
  ) {
    this.catalogue = LeasedCatalogue.of(uid);
  }

  /** Whether the catalogue has every change of items, settings and keys. The bank tells a lease's holder of those. */
  get valid(): boolean {
    return Date.now() < this.renewedAt + SHARD_LEASE_MS && this.catalogue.version >= this.needed;
  }

  /** Whether it also has the latest estimates. */
  get fresh(): boolean {
    return this.valid && Date.now() < this.renewedAt + FRESH_MS;
  }

  /** Whether it is time to ask for them, and nobody has. */
  get due(): boolean {
    return Date.now() >= this.askedAt + FRESH_MS;
  }

  /** The bank has reached this version, and the shard must not answer from an older one. */
  require(version: number): void {
    this.needed = Math.max(this.needed, version);
  }

  async renew(): Promise<void> {
    do await this.renewOnce();
    while (this.catalogue.version < this.needed);
  }

  /** Has the bank number those of these items that the catalogue lacks. Any that it has no room for stay unknown. */
  async register(named: { id: string; topic?: string }[], importId?: string): Promise<void> {
    this.require(await this.bank().register(named, importId));
    await this.renew();
  }

  /** Whether the catalogue has the answer keys of these revisions, each given as its `revisionKey`. */
  hasKeys(revisions: Set<number>): boolean {
    return revisions.values().every((revision) => this.catalogue.answerKeys.get(revision));
  }

  async fetchKeys(revisions: Set<number>): Promise<void> {
    const { catalogue } = this;
    const held = new Map([...revisions].map((revision) => [revision, catalogue.answerKeys.get(revision)]));
    const missing = [...revisions].filter((revision) => !held.get(revision));
    const fetched = await this.answerKeys(missing.map(fromRevisionKey));
    for (const [index, revision] of missing.entries()) held.set(revision, fetched[index]);
    Cache.makeRoom();
    for (const [revision, key] of held) catalogue.answerKeys.set(revision, key!);
  }

  async currentKeys(items: number[]): Promise<Map<number, AnswerKey>> {
    const keys = await this.answerKeys(items.map((item) => [item, this.catalogue.listings[item].revision]));
    return new Map(items.map((item, index) => [item, keys[index]]));
  }

  /** For those of these items whose keys have been corrected. They are as the catalogue stands when it returns. */
  async keyHistories(items: number[]): Promise<KeyHistories> {
    const { corrected, listings } = this.catalogue;
    const histories: KeyHistories = new Map();
    for (const distinct = [...new Set(items)]; ;) {
      const wanted = distinct
        .filter((item) => corrected.get(item) !== histories.get(item)?.keyRevision)
        .map((item) => ({ item, ...listings[item] }));
      if (wanted.length === 0) return histories;
      const keys = await this.answerKeys(
        wanted.flatMap(({ item, revision }) =>
          Array.from({ length: revision }, (_, index): [number, number] => [item, index + 1]),
        ),
      );
      for (const { item, revision, keyRevision } of wanted)
        histories.set(item, keyHistory(keyRevision, keys.splice(0, revision)));
    }
  }

  /** An item in the revision that the catalogue has now, whatever the bank has by the time it is asked. */
  async content(item: number): Promise<ItemContent> {
    const { catalogue } = this;
    const held = catalogue.contents.get(item);
    if (held) return held;
    const listing = catalogue.listings[item];
    const content = await this.bank().content(item, listing.revision);
    Cache.makeRoom();
    if (catalogue.listings[item] === listing) catalogue.contents.set(item, content);
    return content;
  }

  private async answerKeys(revisions: [item: number, revision: number][]): Promise<AnswerKey[]> {
    let keys: AnswerKey[] = [];
    while (keys.length < revisions.length)
      keys = keys.concat(await this.bank().answerKeys(revisions.slice(keys.length)));
    return keys;
  }

  private async fetchChanges(): Promise<void> {
    const { catalogue } = this;
    const [started, since] = [Date.now(), catalogue.version];
    this.askedAt = started;
    let version = Infinity;
    for (let from: number | undefined = 0; from !== undefined;) {
      const topics = catalogue.topics.length;
      const delta = await this.bank().lease(this.shard, { since, from, topics });
      catalogue.apply(delta, topics);
      version = Math.min(version, delta.version);
      from = delta.next;
    }
    catalogue.version = Math.max(catalogue.version, version);
    this.renewedAt = started;
  }
}
