import { importFile } from "../../client/import-file.ts";
import type { BankClient } from "../../client/index.ts";
import type { Mode } from "../../formats/settings.ts";
import { connected, statusWhen } from "../connect.ts";
import { progress } from "../progress.ts";
import { describeSummary, readAnyFile, type ReadOptions } from "../read-file.ts";
import type { BankOptions } from "../server-options.ts";
import { printable } from "../table.ts";

export interface ImportOptions extends BankOptions, ReadOptions {
  mode?: Mode;
}

const count = (number: number): string => number.toLocaleString("en");

export function runImport(path: string, options: ImportOptions): Promise<void> {
  return connected(options, async (client) => {
    const file = await readAnyFile(path, options);
    const bank = client.bank(options.bank);
    let opened = false;
    const open = async (): Promise<BankClient> => {
      await bank.configure({ mode: options.mode });
      opened = true;
      return bank;
    };
    const bar = progress(`Importing ${file.kind}:`);
    const result = await importFile(file, open, (records) => bar.update(records)).finally(() => bar.stop());
    console.error(describeSummary(file.summary));
    for (const { line, detail } of result.rejections)
      console.error(printable(`${file.summary.file}, line ${line}: ${detail}`));
    if (result.rejected > 0) process.exitCode = 2;

    if (opened) await applied(bank);
    const { accepted, duplicates, rejected } = result;
    console.log(
      options.json
        ? JSON.stringify({ bank: options.bank, ...result, summary: file.summary })
        : `${printable(options.bank)}: ${count(accepted)} ${file.kind} taken, ${count(duplicates)} already there, ${count(rejected)} rejected.`,
    );
  });
}

/**
 * Waits until the estimates hold all that the bank has accepted by now. Others may be writing, so `pending` need never
 * reach 0: it is enough that it is no more than what has come since.
 */
async function applied(bank: BankClient): Promise<void> {
  const { responses, pending } = await bank.status();
  if (pending === 0) return;
  const bar = progress("Waiting for the estimates", pending);
  await statusWhen(bank, (now) => {
    const left = now.pending - (now.responses - responses);
    bar.update(pending - left);
    return left <= 0;
  }).finally(() => bar.stop());
}
