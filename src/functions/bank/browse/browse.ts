import type { ItemHistory, Overview, SearchPage, SearchQuery } from "../../../api/browse.ts";
import type { StoredItem } from "../../../engine/listing.ts";
import type { LiveBank } from "../live-bank.ts";
import { Histories } from "./histories.ts";
import { StatusIndex } from "./status-index.ts";
import { overview } from "./overview.ts";
import { Queries } from "./queries.ts";
import { Search } from "./search.ts";

export interface ItemBrowser {
  overview(topic?: string): Promise<Overview>;
  search(query: SearchQuery): Promise<SearchPage>;
  history(stored: StoredItem): Promise<ItemHistory>;
}

const browsers = new WeakMap<LiveBank, ItemBrowser>();

/** What people ask of a bank. It is in memory from the first question on, stores nothing, and works in short steps. */
export function browserOf(bank: LiveBank, sql: SqlStorage): ItemBrowser {
  if (!browsers.has(bank)) {
    const queries = new Queries(sql);
    const index = new StatusIndex(bank, queries);
    const [search, histories] = [new Search(bank, index, queries), new Histories(bank)];
    browsers.set(bank, {
      overview: (topic) => overview(bank, index, topic),
      search: (query) => search.page(query),
      history: (stored) => histories.of(stored),
    });
  }
  return browsers.get(bank)!;
}
