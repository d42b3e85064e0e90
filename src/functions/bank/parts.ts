import { Problem } from "../../api/problem.ts";
import type { Env } from "../env.ts";
import { bankOf, type Remote } from "../objects.ts";
import { ItemBrowser } from "./browse/browse.ts";
import { ImportHistory, ItemEditor } from "./item-edits.ts";
import type { LiveBank } from "./live-bank.ts";
import type { StreamLink } from "./stream-link.ts";

/** The parts of a bank that routes call, one for each job. */
export interface BankParts {
  editor: ItemEditor;
  browser: ItemBrowser;
  imports: ImportHistory;
  stream: StreamLink;
}

export function partsOf(bank: LiveBank, sql: SqlStorage): BankParts {
  return {
    editor: new ItemEditor(bank),
    browser: new ItemBrowser(bank, sql),
    imports: new ImportHistory(bank),
    get stream() {
      if (bank.stream) return bank.stream;
      throw new Problem(409, "This bank folds its own evidence, as ITEMWISE_KAFKA_BROKERS is not set.");
    },
  };
}

/** A part as its callers see it. Each use of a method is one call to the bank's object. */
export function bankPart<Name extends keyof BankParts>(env: Env, uid: string, name: Name): Remote<BankParts[Name]> {
  const call =
    (method: string) =>
    (...values: unknown[]) =>
      bankOf(env, uid).part(name, method, values);
  return new Proxy({}, { get: (_, method: string) => call(method) }) as Remote<BankParts[Name]>;
}
