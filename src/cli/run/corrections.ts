import { describeUndone } from "../../client/import/describe.ts";
import type { BankClient, ImportView, LearnerResponse } from "../../client/index.ts";
import { listed } from "../../formats/files/summary.ts";
import { counted } from "../../records/text.ts";
import { InputError } from "../../records/input-error.ts";
import { awaitEstimates } from "../await-estimates.ts";
import { connected } from "../connect.ts";
import type { BankOptions } from "../options.ts";
import { printable, table } from "../table.ts";

export interface ForGood extends BankOptions {
  yes?: boolean;
}

/** Makes a correction, waits until the estimates have it, and prints what it did: as JSON, or in its words. */
function correct(options: BankOptions, work: (bank: BankClient) => Promise<[object, string]>): Promise<void> {
  return connected(options, async (client) => {
    const bank = client.bank(options.bank);
    const [result, words] = await work(bank);
    await awaitEstimates(bank);
    console.log(options.json ? JSON.stringify(result) : printable(`${options.bank}: ${words}`));
  });
}

function confirm({ yes }: ForGood, loss: string): void {
  if (!yes) throw new InputError(`This would ${loss}, and cannot be undone. Add --yes to do it.`);
}

export async function runImports(options: BankOptions): Promise<void> {
  const imports: ImportView[] = [];
  await connected(options, async (client) => {
    for await (const one of client.bank(options.bank).imports()) imports.push(one);
  });
  const rows = imports.map(({ id, started_at: at, file, kind, changed, undone_at: undone }) => {
    const state = undone ? "undone" : changed === undefined ? "unfinished" : "";
    return [id, at, file, kind, changed, state];
  });
  console.log(
    options.json ? JSON.stringify({ imports }) : table(["id", "began", "file", "holds", "changed", ""], rows),
  );
}

export function runUndo(id: string | undefined, options: BankOptions): Promise<void> {
  return correct(options, async (bank) => {
    const undone = await bank.undo(id);
    return [undone, describeUndone(undone)];
  });
}

export function runVoid(learner: string, item: string, which: string | undefined, options: BankOptions): Promise<void> {
  return correct(options, async (bank) => {
    const stored: LearnerResponse[] = [];
    for await (const response of bank.responses({ learner, item })) stored.push(response);
    const named = stored.filter(({ id, at }) => which === undefined || which === (id ?? at));
    if (stored.length === 0) throw new InputError(`The bank has no response of ${learner} to ${item}.`);
    if (named.length !== 1)
      throw new InputError(
        `Name one of the responses of ${learner} to ${item}: ${listed(stored.map(({ id, at }) => id ?? at!))}.`,
      );
    const receipt = await bank.void(named);
    return [receipt, receipt.voided > 0 ? "The response is now void." : "The response was already void."];
  });
}

export function runMerge(learner: string, options: BankOptions & { from: string }): Promise<void> {
  return correct(options, async (bank) => {
    const merged = await bank.merge(learner, options.from);
    return [merged, `${counted(merged.moved, "response")} moved to ${learner}, who now has ${merged.responses}.`];
  });
}

export function runRemove(ids: string[], options: ForGood): Promise<void> {
  return correct(options, async (bank) => {
    const removed = [...new Set(ids)];
    let responses = 0;
    for (const id of removed) responses += (await bank.item(id)).responses;
    const loss = `${counted(removed.length, "item")} with ${counted(responses, "response")}`;
    confirm(options, `remove ${loss}`);
    for (const id of removed) await bank.remove(id);
    return [{ removed }, `Removed ${loss}.`];
  });
}

export function runDelete(options: ForGood): Promise<void> {
  return connected(options, async (client) => {
    const bank = client.bank(options.bank);
    if (!options.yes) {
      const { items, learners, responses } = await bank.status();
      const held = `${counted(items, "item")}, ${counted(learners, "learner")} and ${counted(responses, "response")}`;
      confirm(options, `delete ${options.bank}, with its ${held}`);
    }
    if (!(await client.banks()).includes(options.bank)) throw new InputError(`There is no bank ${options.bank}.`);
    await bank.delete();
    console.log(options.json ? JSON.stringify({ deleted: options.bank }) : printable(`Deleted ${options.bank}.`));
  });
}
