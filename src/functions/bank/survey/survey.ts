import type { ItemHistory, Overview, SearchPage, SearchQuery } from "../../../api/survey.ts";
import type { StoredItem } from "../item-store.ts";
import type { LiveBank } from "../live-bank.ts";
import { Histories } from "./histories.ts";
import { ItemIndex } from "./item-index.ts";
import { overview } from "./overview.ts";
import { Queries } from "./queries.ts";
import { Search } from "./search.ts";

export interface Survey {
  overview(topic?: string): Promise<Overview>;
  search(query: SearchQuery): Promise<SearchPage>;
  history(stored: StoredItem): Promise<ItemHistory>;
}

const surveys = new WeakMap<LiveBank, Survey>();

/** What people ask of a bank. It is in memory from the first question on, stores nothing, and works in short steps. */
export function surveyOf(bank: LiveBank, sql: SqlStorage): Survey {
  if (!surveys.has(bank)) {
    const queries = new Queries(sql);
    const index = new ItemIndex(bank, queries);
    const [search, histories] = [new Search(bank, index, queries), new Histories(bank)];
    surveys.set(bank, {
      overview: (topic) => overview(bank, index, topic),
      search: (query) => search.page(query),
      history: (stored) => histories.of(stored),
    });
  }
  return surveys.get(bank)!;
}
