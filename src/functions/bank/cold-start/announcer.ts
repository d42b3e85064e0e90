import type { LiveBank } from "../live-bank.ts";
import type { Events } from "./events.ts";
import { contentFlags } from "./job-view.ts";
import type { Jobs } from "./jobs.ts";
import { isMeasured } from "./measured.ts";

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
 */
export class Announcer {
  /** By item: its count of responses when it was last looked at. */
  private readonly seen: number[] = [];

  constructor(
    private readonly bank: LiveBank,
    private readonly sql: SqlStorage,
    private readonly jobs: Jobs,
    private readonly events: Events,
  ) {}

  get listening(): boolean {
    return this.events.wanted("item.calibrated") || this.events.wanted("item.flagged");
  }

  /**
   * Looks at the items that were answered since the last look: `every` one, or those whose responses have `grown` enough
   * to matter. With `silently`, their news only counts as told.
   */
  async review(manner: "every" | "grown" | "silently"): Promise<void> {
    const { bank, seen } = this;
    for (let item = 0, looked = 0; item < bank.items.size && !bank.closed; item++) {
      const responses = bank.model.table.responses(item);
      const before = (seen[item] ??= 0);
      if (Math.abs(responses - before) <= (manner === "grown" ? GROWTH * before : 0)) continue;
      seen[item] = responses;
      this.look(item, manner === "silently");
      if (++looked % ITEMS_AT_ONCE === 0) await scheduler.wait(1);
    }
  }

  look(item: number, silently = false): void {
    const known = this.bank.model.describe(item);
    const flags = [...known.flags, ...contentFlags(this.jobs.get(item), known)].map(({ kind }) => kind);
    const news = isMeasured(known) ? ["calibrated", ...flags] : flags;
    if (news.length === 0) return;
    const { keyRevision, retired } = this.bank.items.at(item).listing;
    const [row] = this.sql.exec<{ json: string }>("SELECT json FROM announced WHERE item = ?", item);
    const before = row && (JSON.parse(row.json) as Announced);
    const told = before?.keyRevision === keyRevision ? before.news : [];
    const fresh = news.filter((one) => !told.includes(one));
    if (fresh.length === 0 || retired) return;
    const announced: Announced = { keyRevision, news: [...told, ...fresh] };
    this.sql.exec("INSERT OR REPLACE INTO announced VALUES (?, ?)", item, JSON.stringify(announced));
    if (silently) return;
    if (fresh.includes("calibrated")) this.events.emit("item.calibrated", item);
    if (fresh.some((one) => one !== "calibrated")) this.events.emit("item.flagged", item);
  }
}
