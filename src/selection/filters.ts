import type { Pool, Scope } from "./pool.ts";
import type { SelectionRequest } from "./selection.ts";
import type { DoneReason } from "./stopping.ts";
import { type Layout, ItemIndex } from "./item-index.ts";

/** A longer list of candidates is worth an index of its own, even for one request. */
const CANDIDATES_SCANNED = 200;

/** What a request's `candidates`, `topics` and `exclude` leave of a pool. */
export class Filters {
  private readonly candidates: ReadonlySet<number> | undefined;
  private readonly topics: ReadonlySet<number> | undefined;
  private candidateScopes: Map<number | undefined, Scope> | undefined;

  constructor(
    private readonly pool: Pool,
    private readonly request: SelectionRequest,
  ) {
    this.topics = request.topics?.length ? new Set(request.topics) : undefined;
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

  /** The topics that the request's `candidates` or `topics` confine it to, of those that have items to serve. */
  namedTopics(): ReadonlySet<number> | undefined {
    const { pool, candidates, topics } = this;
    if (!candidates) return topics && new Set([...topics].filter((topic) => pool.topics.has(topic)));
    return new Set(
      [...candidates].flatMap((item) => pool.topicsOf(item)).filter((topic) => topics?.has(topic) ?? true),
    );
  }

  admits(item: number): boolean {
    if (this.request.exclude?.has(item)) return false;
    return this.candidates ? this.candidates.has(item) : this.pool.servable(item) && this.onTopic(item);
  }

  /** Where to look for items. Excluded ones are still among them. */
  scopes(layout: Layout): Scope[] {
    if (this.candidates) return [this.candidateScope(layout)];
    return this.topics ? [...this.topics].map((topic) => this.pool.scope(layout, topic)) : [this.pool.scope(layout)];
  }

  /** Where to look for the items of one topic. Nowhere, if the request asks for other topics. */
  topicScopes(layout: Layout, topic: number): Scope[] {
    if (this.topics?.has(topic) === false) return [];
    return [this.candidates ? this.candidateScope(layout, topic) : this.pool.scope(layout, topic)];
  }

  private candidateScope(layout: Layout, topic?: number): Scope {
    const { pool, candidates } = this;
    let scope = (this.candidateScopes ??= new Map<number | undefined, Scope>()).get(topic);
    if (scope === undefined) {
      const items =
        topic === undefined
          ? candidates!
          : new Set([...candidates!].filter((item) => pool.topicsOf(item).includes(topic)));
      scope = { items, index: items.size > CANDIDATES_SCANNED ? new ItemIndex(layout, pool.table, items) : undefined };
      this.candidateScopes.set(topic, scope);
    }
    return scope;
  }

  private onTopic(item: number): boolean {
    return this.topics === undefined || this.pool.topicsOf(item).some((topic) => this.topics!.has(topic));
  }
}

export function countItems(scopes: readonly Scope[]): number {
  return scopes.reduce((sum, scope) => sum + scope.items.size, 0);
}
