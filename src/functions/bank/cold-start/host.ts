import type { ItemView } from "../../../api/items.ts";
import type { StoredItem } from "../../../engine/listing.ts";
import type { Trace } from "../../../records/item.ts";
import type { BankState } from "../bank-state.ts";

/** What the cold start needs of its bank. `LiveBank` provides it. */
export interface ColdStartHost extends BankState {
  readonly refits: { pending: boolean };
  view(stored: StoredItem): ItemView;
  traces(item: number): Trace[] | undefined;
  publish(): void;
}
