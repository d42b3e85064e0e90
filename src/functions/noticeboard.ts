import { LAYOUT } from "../calibration/item-state.ts";
import type { News } from "../api/stream.ts";
import { Bell } from "./bell.ts";

/** Which banks have stirred, so that `itemwise stream` can wait on all the idle ones with one request. */
export class Noticeboard {
  private readonly bell = new Bell();
  private readonly stirredAt = new Map<string, number>();
  private removedAt = 0;

  constructor(private readonly uids: () => string[]) {}

  stirred(uid: string): void {
    this.stirredAt.set(uid, this.bell.ring());
  }

  removed(uid: string): void {
    this.stirredAt.delete(uid);
    this.removedAt = this.bell.ring();
  }

  async news(cursor: string, waitMs: number): Promise<Omit<News, "server">> {
    await this.bell.wait(cursor, waitMs);
    const heard = this.bell.heard(cursor);
    const banks = heard < this.removedAt ? this.uids() : undefined;
    const stirred = heard < 0 ? banks! : [...this.stirredAt].filter(([, at]) => at > heard).map(([uid]) => uid);
    return { layout: LAYOUT, cursor: this.bell.cursor, stirred, banks };
  }
}
