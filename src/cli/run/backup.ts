import { sum } from "../../maths/moments.ts";
import { ItemwiseError, type BankClient } from "../../client/index.ts";
import type { BackupContents, BackupPage } from "../../api/backups.ts";
import { connected } from "../connect.ts";
import { progress } from "../progress.ts";
import type { BankOptions } from "../server-options.ts";
import { printable } from "../table.ts";
import { writeWhole } from "../write-whole.ts";

/** An erasure ends a backup that is under way, so that the learner is in no new one. It is then taken again. */
const TRIES = 3;

export function totalRows({ parts }: BackupContents): number {
  return sum(parts.flatMap(({ rows }) => Object.values(rows)));
}

async function* lines(bank: BankClient, contents: BackupContents): AsyncGenerator<string> {
  yield `${JSON.stringify(contents)}\n`;
  const bar = progress("Backing up", totalRows(contents));
  let done = 0;
  try {
    for (const { part, rows } of contents.parts) {
      for (const table of Object.keys(rows)) {
        for (let after = ""; ;) {
          const page = await bank.send<BackupPage>(
            "GET",
            `/backups/${contents.id}?part=${part}&table=${table}${after}`,
          );
          yield `${JSON.stringify(page)}\n`;
          bar.update((done += page.rows.length));
          if (page.next === null) break;
          after = `&after=${page.next}`;
        }
      }
    }
  } finally {
    bar.stop();
  }
}

async function backUp(bank: BankClient, file: string, tries: number): Promise<BackupContents> {
  const contents = await bank.send<BackupContents>("POST", "/backups");
  try {
    await writeWhole(file, lines(bank, contents), { gzip: true });
    return contents;
  } catch (error) {
    if (tries > 1 && error instanceof ItemwiseError && error.status === 409) return await backUp(bank, file, tries - 1);
    throw error;
  } finally {
    // A copy that cannot be dropped now goes with the next backup.
    await Promise.allSettled([bank.send("DELETE", `/backups/${contents.id}`)]);
  }
}

export async function runBackup(file: string, options: BankOptions): Promise<void> {
  const { bank, taken_at } = await connected(options, (client) =>
    backUp(client.bank(options.bank), file, file === "-" ? 1 : TRIES),
  );
  console[file === "-" ? "error" : "log"](
    options.json
      ? JSON.stringify({ bank, taken_at, file })
      : printable(`${bank}: backed up to ${file}, as it stood at ${taken_at}.`),
  );
}
