import { DurableObject } from "cloudflare:workers";
import { describeValues } from "../../calibration/bank/describe-values.ts";
import type { BankView, RecalibrationView } from "../../api/banks.ts";
import type { ImportNote, ImportPage, ImportView, Undone } from "../../api/imports.ts";
import type { ItemPage, ItemPatch, ItemsSaved, ItemView } from "../../api/items.ts";
import type { ItemContent } from "../../api/next.ts";
import type { EstimatePage, LaneStates, Standing } from "../../api/stream.ts";
import type { ItemHistory, Overview, SearchPage, SearchQuery } from "../../api/browse.ts";
import { savedCounts } from "../../engine/item-registry.ts";
import { scaleOf, withDefaults } from "../../records/default-settings.ts";
import type { AnswerKey } from "../../records/grading.ts";
import type { Item } from "../../records/item.ts";
import type { Settings } from "../../records/settings.ts";
import type { Frame } from "../../api/frame.ts";
import { runArchiveStep, type ArchiveStep } from "../backup/archive.ts";
import { noRestore } from "../backup/restoring.ts";
import type { Env } from "../env.ts";
import { directoryOf, shardsOf } from "../objects.ts";
import { bankGone, logUnlessGone, Problem } from "../../api/problem.ts";
import { letSleep, stayAwake } from "../stay-awake.ts";
import { Facts, migrate } from "../storage.ts";
import { answerCall, type ColdStartCall } from "./cold-start/calls.ts";
import { destroyColdStart } from "./cold-start/cold-start.ts";
import { checkDailyTokens } from "./cold-start/reasoner-requests.ts";
import { configure } from "./configure.ts";
import { changeItems, removeItems, undoItems } from "./item-edits.ts";
import { ItemStore } from "./item-store.ts";
import { LiveBank, type BankFacts } from "./live-bank.ts";
import type { StreamLink } from "./stream-link.ts";
import { deltaAsleep, StoredTable, type DeltaRequest, type ShardDelta } from "./publisher.ts";
import { BANK_MIGRATIONS } from "./schema.ts";
import { browserOf } from "./browse/browse.ts";

/** A page ends early once it holds this many characters, as items with traces are large. */
const PAGE_CHARACTERS = 4_000_000;

/** One bank's settings, items and estimates. Shards lease them; it does no work for a learner's request. */
export class Bank extends DurableObject<Env> {
  private readonly uid = this.ctx.id.name!;
  private readonly facts = new Facts<BankFacts>(this.ctx.storage.sql);
  private readonly stayAwake = stayAwake(this.uid);
  private configured = Promise.resolve();
  private opening: Promise<LiveBank> | undefined;

  constructor(ctx: DurableObjectState, env: Env) {
    super(ctx, env);
    migrate(ctx.storage, BANK_MIGRATIONS);
  }

  /** Makes the bank, or changes its settings. Changes take turns, so that none undoes another here or in the directory. */
  async configure(name: string, given: Partial<Settings>): Promise<BankView> {
    checkDailyTokens(this.env, given);
    const turn = this.configured.then(async () => {
      if (this.facts.get("deleted")) throw new Problem(409, "This bank is half deleted. Send the DELETE again first.");
      if (this.facts.get("settings")) await configure(await this.live(), given);
      else {
        this.facts.set("name", name);
        this.facts.set("settings", withDefaults(given));
      }
      const { shards, cors_origins } = this.facts.get("settings")!;
      await directoryOf(this.env).updateBank(this.uid, shards, cors_origins);
    });
    this.configured = turn.catch(() => {});
    await turn;
    return this.status();
  }

  /** The bank's `xapi_home_page`, which becomes this one if it has none. */
  async homePage(offered: string): Promise<string> {
    const bank = await this.live();
    const homePage = bank.settings.xapi_home_page ?? offered;
    await configure(bank, { xapi_home_page: homePage });
    return homePage;
  }

  async status(): Promise<BankView> {
    const bank = await this.live();
    await bank.followAll();
    const statuses = await bank.statuses();
    const sum = (count: (status: (typeof statuses)[number], shard: number) => number): number =>
      statuses.reduce((total, status, shard) => total + count(status, shard), 0);
    const pending = sum(({ head, regrading }, shard) =>
      Math.max(Number(regrading), head - bank.checkpoints.watermark(shard)),
    );
    if (pending === 0) await bank.settle();
    return {
      bank: this.facts.get("name")!,
      ...bank.settings,
      items: bank.items.held,
      learners: sum(({ learners }) => learners),
      responses: sum(({ responses }) => responses),
      pending,
      learned: describeValues(bank.model.values),
      scale: scaleOf(bank.settings),
      scale_held_at: bank.refits.heldAt,
      refit: bank.refits.view,
      recalibration: bank.refits.recalibration,
    };
  }

  async saveItems(items: Item[], importId?: string): Promise<ItemsSaved> {
    return savedCounts(items.length, await changeItems(await this.live(), items, importId));
  }

  /** Submits items as events describe them, as far as there is room, and never over one that was submitted. */
  async adoptItems(items: Item[]): Promise<void> {
    const bank = await this.live();
    let { room } = bank.items;
    const adopted = items.filter(({ id }) => {
      const old = bank.items.find(id);
      return old ? !old.listing.submitted : room-- > 0;
    });
    await changeItems(bank, adopted);
  }

  async patchItem(id: string, patch: ItemPatch): Promise<ItemView> {
    const bank = await this.live();
    await changeItems(bank, [{ ...patch, id: bank.items.get(id).content.id }]);
    return this.item(id);
  }

  /** The first step of removing an item. Gives its number. */
  async retire(id: string): Promise<number> {
    const bank = await this.live();
    const { item } = bank.items.get(id);
    await changeItems(bank, [{ id, retired: true }]);
    return item;
  }

  async removeItem(item: number): Promise<void> {
    await removeItems(await this.live(), [item]);
  }

  async imports(before: number, limit: number): Promise<ImportPage> {
    return (await this.live()).imports.list(before, limit);
  }

  async noteImport(id: string, note: ImportNote): Promise<ImportView> {
    return (await this.live()).imports.finish(id, { ...note, undone_at: null });
  }

  async itemsBroughtBy(importId: string): Promise<number[]> {
    return (await this.live()).imports.brought(importId);
  }

  /** The last step of undoing an import, once the shards have taken back its responses. */
  async undoImport(id: string, answered: number[]): Promise<Undone> {
    const bank = await this.live();
    const items = await undoItems(bank, id, new Set(answered));
    return {
      ...bank.imports.note(id, { undone_at: bank.imports.get(id).undone_at ?? new Date().toISOString() }),
      items,
    };
  }

  async item(id: string): Promise<ItemView> {
    const bank = await this.live();
    const stored = bank.items.get(id);
    return { ...bank.view(stored), traces: bank.traces(stored.item) };
  }

  async items(first: number, limit: number, withTraces: boolean): Promise<ItemPage> {
    const bank = await this.live();
    const items: ItemView[] = [];
    let characters = 0;
    for (const stored of bank.items.from(first)) {
      if (items.length === limit || characters > PAGE_CHARACTERS) return { items, cursor: String(stored.item) };
      const traces = withTraces ? bank.traces(stored.item) : undefined;
      items.push({ ...bank.view(stored), traces });
      characters += JSON.stringify([stored.content, traces]).length;
    }
    return { items, cursor: null };
  }

  async overview(topic?: string): Promise<Overview> {
    return browserOf(await this.live(), this.ctx.storage.sql).overview(topic);
  }

  async search(query: SearchQuery): Promise<SearchPage> {
    return browserOf(await this.live(), this.ctx.storage.sql).search(query);
  }

  async history(id: string): Promise<ItemHistory> {
    const bank = await this.live();
    return browserOf(bank, this.ctx.storage.sql).history(bank.items.get(id));
  }

  async revoke(key: string): Promise<void> {
    if (this.facts.get("settings") && !this.facts.get("deleted")) await (await this.live()).revoke(key);
  }

  async recalibrate(): Promise<RecalibrationView> {
    return (await this.live()).refits.request();
  }

  override async alarm(): Promise<void> {
    if (this.facts.get("settings") && !this.facts.get("deleted")) await (await this.live()).refits.alarm();
  }

  /** Saves the estimates as they stand, so that a backup has them. */
  async checkpoint(): Promise<void> {
    await this.status();
    (await this.live()).checkpoints.save();
  }

  archive(...step: ArchiveStep): unknown {
    return runArchiveStep(this.ctx.storage, BANK_MIGRATIONS, step);
  }

  /** Opens a bank whose tables have just been restored. It takes over no webhook, and no refit that was running. */
  async restored(name: string): Promise<BankView> {
    if (!this.facts.get("settings")) throw noRestore();
    this.facts.set("name", name);
    this.ctx.storage.sql.exec("DELETE FROM facts WHERE name IN ('webhooks', 'recalibration'); DELETE FROM outbox;");
    return this.status();
  }

  /** Deletes everything. If it is cut short, calling it again finishes the job. */
  async destroy(shards: number): Promise<void> {
    this.facts.set("deleted", true);
    letSleep(this.uid);
    (await this.opening?.catch(logUnlessGone))?.close();
    this.opening = undefined;
    await Promise.all(shardsOf(this.env, { uid: this.uid, shards }).map((shard) => shard.destroy()));
    await destroyColdStart(this.ctx.storage.sql, this.env, this.uid);
    await this.ctx.blockConcurrencyWhile(async () => {
      await this.ctx.storage.deleteAll();
      migrate(this.ctx.storage, BANK_MIGRATIONS);
      this.facts.set("deleted", true);
    });
  }

  async coldStart(call: ColdStartCall): Promise<unknown> {
    return answerCall((await this.live()).coldStart, call);
  }

  // These are for `itemwise stream`.

  async standing(cursor: string, waitMs: number): Promise<Standing> {
    return (await this.stream()).standing(cursor, waitMs);
  }

  async lane(epoch: string, lane: number): Promise<Frame<LaneStates>> {
    return (await this.stream()).lane(epoch, lane);
  }

  async feed(states: Frame<LaneStates>): Promise<number[]> {
    return (await this.stream()).feed(states);
  }

  async estimates(since: number, from: number): Promise<EstimatePage> {
    return (await this.stream()).estimates(since, from);
  }

  async renew(ending: string): Promise<void> {
    (await this.stream()).renew(ending);
  }

  // The rest is for the bank's shards.

  async lease(shard: number, request: DeltaRequest): Promise<ShardDelta> {
    return this.leaseAsleep(request) ?? (await this.live()).lease(shard, request);
  }

  /** Gives the version that holds the shard's evidence. */
  async notify(shard: number, sums: Float64Array): Promise<number> {
    const bank = await this.live();
    bank.model.report(sums);
    await bank.follow(shard);
    return bank.version;
  }

  /** Gives the version that lists the items. */
  async register(named: { id: string; topic?: string }[], importId?: string): Promise<number> {
    const bank = await this.live();
    const ids = named.map(({ id }) => id);
    bank.relist(bank.imports.during(importId, ids, () => bank.items.register(named)));
    return bank.version;
  }

  async answerKeys(revisions: [item: number, revision: number][]): Promise<AnswerKey[]> {
    return (await this.live()).items.answerKeys(revisions);
  }

  async content(item: number, revision: number): Promise<ItemContent> {
    return (await this.live()).items.content(item, revision);
  }

  private leaseAsleep(request: DeltaRequest): ShardDelta | undefined {
    const { facts, ctx } = this;
    if (this.opening || facts.get("deleted") || !facts.get("starts")) return undefined;
    const revoked = Object.keys(facts.get("revoked") ?? {});
    const standing = { starts: facts.get("starts")!, settings: withDefaults(facts.get("settings")!), revoked };
    return deltaAsleep(standing, new ItemStore(ctx.storage), new StoredTable(ctx.storage), request);
  }

  private async stream(): Promise<StreamLink> {
    const { stream } = await this.live();
    if (!stream) throw new Problem(409, "This bank folds its own evidence, as ITEMWISE_KAFKA_BROKERS is not set.");
    return stream;
  }

  /** The bank in memory. After a restart it first folds what its last checkpoint lacks. */
  private async live(): Promise<LiveBank> {
    const bank = await (this.opening ??= this.open().catch((error: unknown) => {
      this.opening = undefined;
      throw error;
    }));
    if (bank.closed) throw bankGone();
    this.stayAwake(bank.items.size);
    return bank;
  }

  private async open(): Promise<LiveBank> {
    if (this.facts.get("deleted") || !this.facts.get("settings")) throw bankGone();
    const bank = new LiveBank(this.ctx.storage, this.env, this.uid);
    await bank.followAll().catch((error: unknown) => {
      bank.close();
      throw error;
    });
    return bank;
  }
}
