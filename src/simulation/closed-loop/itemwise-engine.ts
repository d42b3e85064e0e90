import type { Belief } from "../../calibration/belief.ts";
import { overallAbility } from "../../calibration/learner.ts";
import type { Random } from "../../calibration/random.ts";
import { Exposure } from "../../selection/exposure.ts";
import { Pool } from "../../selection/pool.ts";
import { selectNext } from "../../selection/select-next.ts";
import { RECENT_LIMIT, type SelectionRequest, type SelectionSettings } from "../../selection/selection.ts";
import { newSession, recordAnswer } from "../../selection/session.ts";
import { LocalBank } from "../local-bank.ts";
import type { Engine } from "./engine.ts";
import type { Scenario } from "./scenario.ts";
import { seededRandom } from "./seeded-random.ts";
import type { Answer, World } from "./world.ts";

/** The product's own model and selection. With `atRandom`, it is offered one random item at a time. */
export class ItemwiseEngine implements Engine {
  readonly bank: LocalBank;
  private readonly pool: Pool;
  private readonly settings: SelectionSettings;
  private readonly random: Random;
  private readonly exposure = new Exposure();
  private readonly recent: number[][] = [];
  private session = newSession();
  private served = new Set<number>();
  private answered = 0;

  constructor(
    private readonly scenario: Scenario,
    world: World,
    private readonly atRandom = false,
  ) {
    const { settings, lag, calibrated, seed } = scenario;
    this.settings = atRandom ? { ...settings, max_exposure: 1, quotas: {} } : settings;
    this.random = seededRandom(seed, "selection");
    this.bank = new LocalBank(settings.mode, lag);
    this.pool = new Pool(this.bank.table);
    this.bank.onMoved = (item) => this.pool.moved(item);
    world.items.forEach(({ a, b, c, topics }, item) => {
      const known = calibrated ? { parameters: { a, b, c } } : { prior: world.priors?.[item] };
      this.bank.specify(item, { ...known, topics, options: world.options(item) });
      this.pool.place(item, { servable: true, group: -1 });
    });
    this.settle();
  }

  beginVisit(learner: number): void {
    this.session = newSession();
    this.served = new Set();
    this.answered = 0;
    // Only a returning learner's latest items are needed again.
    if (this.scenario.learners === undefined && learner > 0) this.recent[learner - 1] = [];
    this.recent[learner] ??= [];
  }

  next(learner: number, at: number): number | undefined {
    const { bank, pool, settings, session, exposure, random } = this;
    if (settings.mode === "practice" && this.answered === this.scenario.answers) return undefined;
    const request: SelectionRequest = this.atRandom ? { count: 1, candidates: this.randomItem() } : { count: 1 };
    const { items } = selectNext({
      pool,
      settings,
      values: bank.values,
      learner: bank.learner(learner),
      memoryOf: (item) => bank.memory(learner, item),
      recent: this.recent[learner],
      session,
      exposure,
      request,
      random,
      now: at,
    });
    return items[0]?.item;
  }

  record(learner: number, item: number, answer: Answer, at: number): void {
    this.bank.respond(learner, { item, score: answer.score, timeMs: answer.timeMs, at });
    if (this.settings.mode === "assessment") recordAnswer(this.session, item, answer.score);
    this.served.add(item);
    this.answered++;
    if (this.recent[learner].push(item) > RECENT_LIMIT) this.recent[learner].shift();
  }

  ability(learner: number): Belief {
    if (this.settings.mode === "assessment") return this.session.ability;
    return overallAbility(this.bank.learner(learner), this.bank.values);
  }

  difficulty(item: number): Belief {
    return { mean: this.bank.table.difficulty(item), sd: this.bank.table.difficultySd(item) };
  }

  settle(): void {
    this.bank.flush();
  }

  private randomItem(): number[] {
    while (this.served.size < this.pool.size) {
      const item = Math.floor(this.random() * this.pool.size);
      if (!this.served.has(item)) return [item];
    }
    return [];
  }
}
