import type { Pool, Scope } from "./pool.ts";
import type { DoneReason, SelectionRequest } from "./selection.ts";
import type { Layout } from "./shelf.ts";

/** What a request's `candidates`, `topics` and `exclude` leave of a pool. */
export class Filters {
  private readonly candidates: ReadonlySet<number> | undefined;
  private readonly topics: ReadonlySet<number> | undefined;

  constructor(
    private readonly pool: Pool,
    private readonly request: SelectionRequest,
  ) {
    this.topics = request.topics && new Set(request.topics);
    this.candidates =
      request.candidates &&
      new Set(request.candidates.filter((item) => item < pool.table.size && !pool.retired(item) && this.onTopic(item)));
  }

  /** Whether the request narrows the bank at all. */
  get narrowed(): boolean {
    return this.candidates !== undefined || this.topics !== undefined || Boolean(this.request.exclude?.size);
  }

  /** The reason to give when nothing is left. */
  get usedUp(): DoneReason {
    return this.candidates ? "candidates_used_up" : this.topics ? "topics_used_up" : "bank_used_up";
  }

  admits(item: number): boolean {
    if (this.request.exclude?.has(item)) return false;
    return this.candidates ? this.candidates.has(item) : this.pool.servable(item) && this.onTopic(item);
  }

  /** Where to look for items. Excluded ones are still among them. */
  scopes(layout: Layout): Scope[] {
    if (this.candidates) return [{ items: this.candidates, shelf: undefined }];
    return this.topics ? [...this.topics].map((topic) => this.pool.scope(layout, topic)) : [this.pool.scope(layout)];
  }

  /** Where to look for the items of one topic. Nowhere, if the request asks for other topics. */
  topicScopes(layout: Layout, topic: number): Scope[] {
    if (this.topics?.has(topic) === false) return [];
    if (!this.candidates) return [this.pool.scope(layout, topic)];
    const items = new Set<number>();
    for (const item of this.candidates) if (this.pool.topicsOf(item).includes(topic)) items.add(item);
    return [{ items, shelf: undefined }];
  }

  private onTopic(item: number): boolean {
    return this.topics === undefined || this.pool.topicsOf(item).some((topic) => this.topics!.has(topic));
  }
}

export function countItems(scopes: readonly Scope[]): number {
  return scopes.reduce((sum, scope) => sum + scope.items.size, 0);
}
