import type { Belief } from "../../maths/gaussian.ts";
import { overallAbility } from "../../calibration/learner.ts";
import type { Random } from "../../maths/random.ts";
import { LocalTutor } from "../local-tutor.ts";
import type { Engine } from "./engine.ts";
import type { Scenario } from "./scenario.ts";
import { seededRandom, type Answer, type World } from "./world.ts";

/** The product's own model and selection. With `atRandom`, it is offered one random item at a time. */
export class ItemwiseEngine implements Engine {
  readonly tutor: LocalTutor;
  private readonly random: Random;
  private visitor = -1;
  private served: number[] = [];

  constructor(
    private readonly scenario: Scenario,
    world: World,
    private readonly atRandom = false,
  ) {
    const { settings, lag, calibrated, seed } = scenario;
    this.random = seededRandom(seed, "selection");
    this.tutor = new LocalTutor(atRandom ? { ...settings, max_exposure: 1, quotas: {} } : settings, this.random, lag);
    world.items.forEach(({ a, b, c, topics }, item) => {
      const known = calibrated ? { parameters: { a, b, c } } : { prior: world.priors?.[item] };
      this.tutor.specify(item, { ...known, topics, options: world.options(item) });
    });
    this.settle();
  }

  beginVisit(learner: number): void {
    this.tutor.dropSession(this.visitor);
    this.visitor = learner;
    this.served = [];
  }

  next(learner: number, at: number): number | undefined {
    if (this.tutor.settings.mode === "practice" && this.served.length === this.scenario.answers) return undefined;
    const candidates = this.atRandom ? [this.randomItem()] : undefined;
    return this.tutor.next(learner, { count: 1, candidates }, at).items[0]?.item;
  }

  record(learner: number, item: number, { score, timeMs }: Answer, at: number): void {
    this.tutor.respond(learner, { item, score, timeMs, at });
    this.served.push(item);
  }

  ability(learner: number): Belief {
    const { settings, bank } = this.tutor;
    if (settings.mode === "assessment") return this.tutor.session(learner).ability;
    return overallAbility(bank.learner(learner), bank.values);
  }

  difficulty(item: number): Belief {
    const { table } = this.tutor.bank;
    return { mean: table.difficulty(item), sd: table.difficultySd(item) };
  }

  settle(): void {
    this.tutor.bank.flush();
  }

  /** One that this visit has not had, while there are any. */
  private randomItem(): number {
    const { size } = this.tutor.pool;
    for (;;) {
      const item = Math.floor(this.random() * size);
      if (this.served.length >= size || !this.served.includes(item)) return item;
    }
  }
}
