import { importFile } from "../../client/import-file.ts";
import type { BankClient } from "../../client/index.ts";
import { grouped } from "../../records/counted.ts";
import { numberRepeats } from "../../formats/number-repeats.ts";
import type { Mode } from "../../records/settings.ts";
import { connected, statusWhen } from "../connect.ts";
import { progress } from "../progress.ts";
import { describeSummary, readAnyFile, type ReadOptions } from "../read-file.ts";
import type { BankOptions } from "../server-options.ts";
import { SpillingTable } from "../spilling-table.ts";
import { printable } from "../table.ts";

export interface ImportOptions extends BankOptions, ReadOptions {
  mode?: Mode;
}

const STUCK_MS = 15_000;
const STUCK =
  "Everything is stored, but the estimates are not moving. A server that uses Kafka needs `itemwise stream` running.";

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
    let sent = 0;
    const result = await importFile(
      file,
      open,
      (records) => bar.update((sent = records)),
      numberRepeats(() => new SpillingTable()),
    )
      .finally(() => bar.stop())
      .catch((error: unknown) => {
        if (sent > 0)
          console.error(
            `Stopped after ${grouped(sent)} ${file.kind}. Mend the cause and import again: none counts twice.`,
          );
        throw error;
      });
    console.error(describeSummary(file.summary));
    for (const { line, detail } of result.rejections)
      console.error(printable(`${file.summary.file}, line ${line}: ${detail}`));
    if (result.rejected > 0) process.exitCode = 2;

    if (opened) await applied(bank);
    const { accepted, duplicates, rejected } = result;
    console.log(
      options.json
        ? JSON.stringify({ bank: options.bank, ...result, summary: file.summary })
        : `${printable(options.bank)}: ${grouped(accepted)} ${file.kind} taken, ${grouped(duplicates)} already there, ${grouped(rejected)} rejected.`,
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
  const hint = setTimeout(() => console.error(STUCK), STUCK_MS);
  let least = pending;
  await statusWhen(bank, (now) => {
    const left = now.pending - (now.responses - responses);
    if (left < least) hint.refresh();
    least = Math.min(least, left);
    bar.update(pending - left);
    return left <= 0;
  }).finally(() => {
    clearTimeout(hint);
    bar.stop();
  });
}
