import { LONGEST_DELAY_MS } from "../../../coldstart/scoring/training-schedule.ts";
import type { ColdStartHost } from "./host.ts";
import type { Jobs } from "./jobs.ts";
import type { Events } from "./events.ts";
import { contentFlags, isMeasured } from "./job-view.ts";

/** The parts of a bank's cold start that this one uses. */
interface Host {
  bank: ColdStartHost;
  jobs: Jobs;
  events: Events;
  /** Whether estimates are still moving, as while a log is being read. */
  estimatesMoving: boolean;
}

/** What has been said of an item under one key: "calibrated", and kinds of flag. */
interface Announced {
  keyRevision: number;
  news: string[];
}

/** How many items are looked at before other requests get a turn. */
const ITEMS_AT_ONCE = 10;
const GROWTH = 0.05;

/**
 * Announces items that learners have measured or that are flagged, each once for each key. It compares how an item
 * stands with what was announced, so an event that a crash prevented is made after the restart.
 * Half of a log can raise a flag that the whole would not, so while estimates move, flags from responses are held back.
 */
export class Announcer {
  /** By item: its count of responses when it was last looked at. */
  private readonly seen: number[] = [];
  /** By item: since when it has had a flag that is held back. */
  private readonly held = new Map<number, number>();

  constructor(
    private readonly cold: Host,
    private readonly sql: SqlStorage,
  ) {}

  get listening(): boolean {
    return this.cold.events.wanted("item.calibrated") || this.cold.events.wanted("item.flagged");
  }

  /**
   * Looks at the items that were answered since the last look: `every` one, or those whose responses have `grown` enough
   * to matter. With `silently`, their news only counts as told.
   */
  async review(manner: "every" | "grown" | "silently"): Promise<void> {
    const { bank } = this.cold;
    for (let item = 0, looked = 0; item < bank.items.size && !bank.closed; item++) {
      const responses = bank.model.table.responses(item);
      const before = (this.seen[item] ??= 0);
      const moved = Math.abs(responses - before) > (manner === "grown" ? GROWTH * before : 0);
      if (!moved && !(this.held.has(item) && this.mayTell(item))) continue;
      this.seen[item] = responses;
      this.look(item, manner === "silently");
      if (++looked % ITEMS_AT_ONCE === 0) await scheduler.wait(1);
    }
  }

  /** A refit can bring news of an item that nobody has answered since the last look. */
  refitted(): void {
    this.seen.length = 0;
  }

  look(item: number, silently = false): void {
    const { bank, jobs, events } = this.cold;
    const known = bank.model.describe(item);
    const content: string[] = contentFlags(jobs.get(item), known).map(({ kind }) => kind);
    const atOnce = isMeasured(known) ? ["calibrated", ...content] : content;
    const news = [...new Set([...atOnce, ...known.flags.map(({ kind }) => kind)])];
    if (news.length === 0) return void this.held.delete(item);
    const { keyRevision, retired, dismissed = [] } = bank.items.at(item).listing;
    const [row] = this.sql.exec<{ json: string }>("SELECT json FROM announced WHERE item = ?", item);
    const before = row && (JSON.parse(row.json) as Announced);
    const told = before?.keyRevision === keyRevision ? before.news : [];
    const untold = retired ? [] : news.filter((one) => ![...told, ...dismissed].includes(one));
    const fresh = silently || this.mayTell(item) ? untold : untold.filter((one) => atOnce.includes(one));
    if (fresh.length === untold.length) this.held.delete(item);
    else if (!this.held.has(item)) this.held.set(item, Date.now());
    if (fresh.length === 0) return;
    const announced: Announced = { keyRevision, news: [...told, ...fresh] };
    this.sql.exec("INSERT OR REPLACE INTO announced VALUES (?, ?)", item, JSON.stringify(announced));
    if (silently) return;
    if (fresh.includes("calibrated")) events.emit("item.calibrated", item);
    if (fresh.some((one) => one !== "calibrated")) events.emit("item.flagged", item);
  }

  /** Under traffic that never pauses, a flag is told once it has lasted. */
  private mayTell(item: number): boolean {
    return !this.cold.estimatesMoving || Date.now() - (this.held.get(item) ?? Infinity) >= LONGEST_DELAY_MS;
  }
}
