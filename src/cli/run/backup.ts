import { sum } from "../../maths/statistics.ts";
import type { BankClient } from "../../client/index.ts";
import { LATE_ERASURES, type BackupContents, type BackupPage } from "../../api/backups.ts";
import { connected } from "../connect.ts";
import { orUndo } from "../or-undo.ts";
import { progress } from "../progress.ts";
import type { BankOptions } from "../server-options.ts";
import { printable } from "../table.ts";
import { writeWhole } from "../write-whole.ts";

export function totalRows({ parts }: BackupContents): number {
  return sum(parts.flatMap(({ rows }) => Object.values(rows)));
}

/** The table of ids comes late, so that a learner who is erased meanwhile is seldom in the file at all. */
const turnOf = (table: string): number => ["learners", LATE_ERASURES].indexOf(table);

async function* lines(bank: BankClient, contents: BackupContents): AsyncGenerator<string> {
  yield `${JSON.stringify(contents)}\n`;
  const bar = progress("Backing up", totalRows(contents));
  let done = 0;
  const tables = contents.parts.flatMap(({ part, rows }) => Object.keys(rows).map((table) => ({ part, table })));
  try {
    for (const { part, table } of tables.sort((a, b) => turnOf(a.table) - turnOf(b.table))) {
      for (let after = ""; ;) {
        const page = await bank.send<BackupPage>("GET", `/backups/${contents.id}?part=${part}&table=${table}${after}`);
        yield `${JSON.stringify(page)}\n`;
        bar.update((done += page.rows.length));
        if (page.next === null) break;
        after = `&after=${page.next}`;
      }
    }
  } finally {
    bar.stop();
  }
}

async function backUp(bank: BankClient, file: string): Promise<BackupContents> {
  const contents = await bank.send<BackupContents>("POST", "/backups");
  const release = (): Promise<unknown> => bank.send("DELETE", `/backups/${contents.id}`);
  await orUndo(() => writeWhole(file, lines(bank, contents), { gzip: true }), release);
  // A copy that cannot be dropped now goes with a later backup.
  await Promise.allSettled([release()]);
  return contents;
}

export async function runBackup(file: string, options: BankOptions): Promise<void> {
  const { bank, taken_at } = await connected(options, (client) => backUp(client.bank(options.bank), file));
  console[file === "-" ? "error" : "log"](
    options.json
      ? JSON.stringify({ bank, taken_at, file })
      : printable(`${bank}: backed up to ${file}, as it stood at ${taken_at}.`),
  );
}
