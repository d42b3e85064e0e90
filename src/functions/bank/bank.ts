import { DurableObject } from "cloudflare:workers";
import type { BankView, RecalibrationView } from "../../api/banks.ts";
import type { ItemContent } from "../../api/next.ts";
import { withDefaults } from "../../records/default-settings.ts";
import type { AnswerKey } from "../../records/grading.ts";
import type { Settings } from "../../records/settings.ts";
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
import type { BankFacts } from "./bank-state.ts";
import { configure, statusOf } from "./settings.ts";
import { ItemStore } from "./item-store.ts";
import { LiveBank } from "./live-bank.ts";
import { partsOf, type BankParts } from "./parts.ts";
import { deltaAsleep, StoredTable, type DeltaRequest, type ShardDelta } from "./publisher.ts";
import { BANK_MIGRATIONS } from "./schema.ts";

/**
 * One bank's settings, items and estimates. Shards lease them, so it does no work for a learner's request. This object
 * opens, restores and deletes the bank, and hands all other work to `LiveBank` and to the parts in parts.ts.
 */
export class Bank extends DurableObject<Env> {
  private readonly uid = this.ctx.id.name!;
  private readonly facts = new Facts<BankFacts>(this.ctx.storage.sql);
  private readonly stayAwake = stayAwake(this.uid);
  private configured = Promise.resolve();
  private parts: BankParts | undefined;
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
    return statusOf(await this.live());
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
    this.opening = this.parts = undefined;
    await Promise.all(shardsOf(this.env, { uid: this.uid, shards }).map((shard) => shard.destroy()));
    await destroyColdStart(this.ctx.storage.sql, this.env, this.uid);
    await this.ctx.blockConcurrencyWhile(async () => {
      await this.ctx.storage.deleteAll();
      migrate(this.ctx.storage, BANK_MIGRATIONS);
      this.facts.set("deleted", true);
    });
  }

  /** Passes a call on to one of the bank's parts. Callers make it through `bankPart`. */
  async part(name: keyof BankParts, method: string, values: unknown[]): Promise<unknown> {
    const bank = await this.live();
    const part = (this.parts ??= partsOf(bank, this.ctx.storage.sql))[name];
    return Reflect.apply(Reflect.get(part, method) as () => unknown, part, values);
  }

  async coldStart(call: ColdStartCall): Promise<unknown> {
    return answerCall((await this.live()).coldStart, call);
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
    const stored = { starts: facts.get("starts")!, settings: withDefaults(facts.get("settings")!), revoked };
    return deltaAsleep(stored, new ItemStore(ctx.storage, this.env), new StoredTable(ctx.storage), request);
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
