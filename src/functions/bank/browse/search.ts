import type { ItemRow, SearchPage, SearchQuery } from "../../../api/browse.ts";
import { LIMITS } from "../../../records/limits.ts";
import { compareText, naturalKey } from "../../../records/text.ts";
import type { LiveBank } from "../live-bank.ts";
import type { StatusIndex } from "./status-index.ts";
import type { Queries } from "./queries.ts";
import { TextScan } from "./text-scan.ts";

const TEXT_SHOWN = 240;
const ID_STEP = 10_000;
/** Figures are sorted to this many parts of one. */
const FINE = 10_000;

/** Filters and sorts a bank's items, and reads from storage only the page that is asked for. */
export class Search {
  private readonly text: TextScan;
  private idRanks = new Int32Array(0);

  constructor(
    private readonly bank: LiveBank,
    private readonly index: StatusIndex,
    private readonly queries: Queries,
  ) {
    this.text = new TextScan(bank, queries);
  }

  async page({ q, topic, status, sort, order, offset, limit }: SearchQuery): Promise<SearchPage> {
    const { bank, index } = this;
    const { size, removed } = bank.items;
    if (status) await index.update();
    const has = status && index.test(status);
    const found = q.trim() === "" ? undefined : await this.text.find(q);
    const keyOf = await this.sortKey(sort);
    const number = topic === undefined ? undefined : bank.items.topics.indexOf(topic);
    const { topics } = bank.model.table;

    // A whole-number key and the item share one float, so that the sort needs no comparing function.
    const room = LIMITS.itemsPerBank;
    const packed = new Float64Array(size);
    let total = 0;
    for (let item = 0; item < size; item++)
      if (
        !removed.has(item) &&
        (!found || found[item]) &&
        (!has || has(item)) &&
        (number === undefined || topics[item].includes(number))
      )
        packed[total++] = (order === "asc" ? room : -room) * Math.round(keyOf(item)) + item;
    const page = packed
      .subarray(0, total)
      .sort()
      .subarray(offset, offset + limit);
    return { total, items: Array.from(page, (key) => this.row(((key % room) + room) % room)) };
  }

  private async sortKey(sort: SearchQuery["sort"]): Promise<(item: number) => number> {
    const { table } = this.bank.model;
    if (sort === "id" && this.idRanks.length < this.bank.items.size) this.idRanks = await this.rankIds();
    return {
      added: (item: number) => item,
      id: (item: number) => this.idRanks[item],
      difficulty: (item: number) => FINE * table.difficulty(item),
      sd: (item: number) => FINE * table.difficultySd(item),
      discrimination: (item: number) => FINE * table.discrimination(item),
      responses: (item: number) => table.responses(item),
    }[sort];
  }

  private async rankIds(): Promise<Int32Array<ArrayBuffer>> {
    const { bank } = this;
    const keys: string[] = [];
    for (; keys.length < bank.items.size; await bank.pause())
      keys.push(...this.queries.ids(keys.length, ID_STEP).map(naturalKey));
    const ranks = new Int32Array(keys.length);
    for (const [rank, item] of [...keys.keys()].sort((a, b) => compareText(keys[a], keys[b])).entries())
      ranks[item] = rank;
    return ranks;
  }

  private row(item: number): ItemRow {
    const view = this.bank.view(this.bank.items.at(item));
    const { id, topics, retired, submitted, difficulty, discrimination, responses, level, flags } = view;
    const text = (view.stem || view.passage || "").slice(0, TEXT_SHOWN).toWellFormed();
    return { id, text, topics, retired, submitted, difficulty, discrimination, responses, level, flags };
  }
}
