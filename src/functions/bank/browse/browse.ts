import type { ItemHistory, Overview, SearchPage, SearchQuery } from "../../../api/browse.ts";
import type { ItemPage, ItemView } from "../../../api/items.ts";
import type { LiveBank } from "../live-bank.ts";
import { Histories } from "./histories.ts";
import { overview } from "./overview.ts";
import { Queries } from "./queries.ts";
import { Search } from "./search.ts";
import { StatusIndex } from "./status-index.ts";

/** A page ends early once it holds this many characters, as items with traces are large. */
const PAGE_CHARACTERS = 4_000_000;

/** Reads a bank's items for people: one, a page, a search or an overview. It stores nothing, and works in short steps. */
export class ItemBrowser {
  private readonly histories: Histories;
  private indexed: { index: StatusIndex; search: Search } | undefined;

  constructor(
    private readonly bank: LiveBank,
    private readonly sql: SqlStorage,
  ) {
    this.histories = new Histories(bank);
  }

  item(id: string): ItemView {
    return this.bank.viewWithTraces(this.bank.items.get(id));
  }

  page(first: number, limit: number, withTraces: boolean): ItemPage {
    const { bank } = this;
    const items: ItemView[] = [];
    let characters = 0;
    for (const stored of bank.items.from(first)) {
      if (items.length === limit || characters > PAGE_CHARACTERS) return { items, cursor: String(stored.item) };
      const view = withTraces ? bank.viewWithTraces(stored) : bank.view(stored);
      items.push(view);
      characters += JSON.stringify([stored.content, view.traces]).length;
    }
    return { items, cursor: null };
  }

  overview(topic?: string): Promise<Overview> {
    return overview(this.bank, this.indexes().index, topic);
  }

  search(query: SearchQuery): Promise<SearchPage> {
    return this.indexes().search.page(query);
  }

  history(id: string): Promise<ItemHistory> {
    return this.histories.of(this.bank.items.get(id));
  }

  /** They take a megabyte, so they are made only when first needed. */
  private indexes(): { index: StatusIndex; search: Search } {
    if (this.indexed) return this.indexed;
    const queries = new Queries(this.sql);
    const index = new StatusIndex(this.bank, queries);
    return (this.indexed = { index, search: new Search(this.bank, index, queries) });
  }
}
