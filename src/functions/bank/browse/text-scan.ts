import type { Item } from "../../../records/item.ts";
import type { LiveBank } from "../live-bank.ts";
import type { Queries } from "./queries.ts";

/** About 5 ms of work. */
const STEP_CHARACTERS = 600_000;
const ROW_CHARACTERS = 100;
const FIRST_ROWS = 200;

/** Finds words in the items' stored text, of which memory has no room for a copy. The last search is remembered. */
export class TextScan {
  private last?: { query: string; writes: number; found: Promise<Uint8Array> };

  constructor(
    private readonly bank: LiveBank,
    private readonly queries: Queries,
  ) {}

  /** For each item, 1 if it has every word, whatever its letter case and accents. */
  find(query: string): Promise<Uint8Array> {
    const { writes } = this.queries;
    if (this.last?.query !== query || this.last.writes !== writes) {
      const found = this.scan(folded(query).trim().split(/\s+/));
      found.catch(() => (this.last = undefined));
      this.last = { query, writes, found };
    }
    return this.last.found;
  }

  private async scan(words: string[]): Promise<Uint8Array> {
    const { bank } = this;
    const found = new Uint8Array(bank.items.size);
    const asJson = words.map((word) => JSON.stringify(word).slice(1, -1));
    for (let next = 0, rows = FIRST_ROWS; next < found.length; await bank.pause()) {
      let characters = 0;
      for (const [id, json] of this.queries.contents(next, rows)) {
        // Few items have the words anywhere in their JSON, and only those are parsed.
        const [name, anywhere] = [folded(id), folded(json)];
        if (words.every((word, index) => name.includes(word) || anywhere.includes(asJson[index]))) {
          const text = textOf(JSON.parse(json) as Item);
          found[next] = Number(words.every((word) => name.includes(word) || text.includes(word)));
        }
        next++;
        characters += ROW_CHARACTERS + json.length;
      }
      rows = Math.ceil((rows * STEP_CHARACTERS) / characters);
    }
    return found;
  }
}

function textOf({ passage, stem, options = [], topics = [] }: Item): string {
  return folded([passage, stem, ...options.map(({ text }) => text), ...topics].join("\n"));
}

function folded(text: string): string {
  return text
    .normalize("NFD")
    .replace(/[\u0300-\u036f]/g, "")
    .toLowerCase();
}
