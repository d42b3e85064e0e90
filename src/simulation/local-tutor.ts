import type { ItemSpec } from "../calibration/bank-model.ts";
import { next } from "../engine/engine.ts";
import type { Random } from "../maths/random.ts";
import { scaleOf } from "../records/default-settings.ts";
import { Exposure } from "../selection/exposure.ts";
import { type Placement, Pool } from "../selection/pool.ts";
import { type Selection, type SelectionRequest, type SelectionSettings } from "../selection/selection.ts";
import { newSession, recordAnswer, type Session } from "../selection/session.ts";
import { LocalBank, type LocalResponse } from "./local-bank.ts";

/** A local bank that also selects, as a shard does. Each learner has one test at a time. */
export class LocalTutor {
  readonly bank: LocalBank;
  readonly pool: Pool;
  exposure = new Exposure();
  private readonly sessions = new Map<number, Session>();

  constructor(
    public settings: SelectionSettings,
    private readonly random: Random,
    lag = 1,
  ) {
    this.bank = new LocalBank(settings.mode, lag);
    this.bank.hold = scaleOf(settings) === "held";
    if (settings.policy === "mastery") this.bank.standard = settings.mastery;
    this.pool = new Pool(this.bank.table);
    this.bank.onMoved = (item) => this.pool.moved(item);
  }

  /** Adds or changes an item. It is servable, and in no group, unless stated. */
  specify(item: number, spec: Partial<ItemSpec & Placement> = {}): void {
    const { servable = true, group = -1, set, step, retired, ...rest } = spec;
    this.bank.specify(item, rest);
    this.pool.place(item, { servable, group, set, step, retired });
  }

  session(learner: number): Session {
    if (!this.sessions.has(learner)) this.sessions.set(learner, newSession());
    return this.sessions.get(learner)!;
  }

  /** Drops a learner's test, so that their next request begins another. */
  dropSession(learner: number): void {
    this.sessions.delete(learner);
  }

  next(learner: number, request: SelectionRequest = { count: 1 }, now = NaN): Selection {
    const { bank, pool, settings, exposure, random } = this;
    const session = settings.mode === "assessment" ? this.session(learner) : undefined;
    const turn = { request, session, exposure, random, now };
    return next({ pool, settings, values: bank.values }, bank.state(learner), turn);
  }

  respond(learner: number, response: LocalResponse): void {
    this.bank.respond(learner, response);
    if (this.settings.mode === "assessment") recordAnswer(this.session(learner), response.item, response.score);
  }
}
