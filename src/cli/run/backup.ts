import { createReadStream } from "node:fs";
import { constants } from "node:os";
import { pipeline } from "node:stream";
import { createGunzip } from "node:zlib";
import { backupContentsSchema, LATE_ERASURES, type BackupContents, type BackupPage } from "../../api/backups.ts";
import type { BankClient, BankView, Itemwise } from "../../client/index.ts";
import { sum } from "../../maths/statistics.ts";
import { InputError } from "../../records/input-error.ts";
import { counted } from "../../records/text.ts";
import { connected } from "../connect.ts";
import type { BankOptions, ConnectOptions } from "../options.ts";
import { writeWhole } from "../output-file.ts";
import { progress } from "../progress.ts";
import { printable } from "../table.ts";

function totalRows({ parts }: BackupContents): number {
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

export interface RestoreOptions extends ConnectOptions {
  bank?: string;
}

async function* records(file: string): AsyncGenerator<unknown, void> {
  // A failure reaches whoever reads the stream, so the callback has nothing to do.
  const input = pipeline(file === "-" ? process.stdin : createReadStream(file), createGunzip(), () => {});
  try {
    // Not readline, which would read a thousand of these long lines ahead.
    let rest = "";
    for await (const text of input.setEncoding("utf8") as AsyncIterable<string>) {
      const lines = text.split("\n");
      lines[0] = rest + lines[0];
      rest = lines.pop()!;
      for (const line of lines) yield JSON.parse(line);
    }
    if (rest) yield JSON.parse(rest);
  } catch (error) {
    throw new InputError(`cannot be read as a backup (${(error as Error).message}).`, { file });
  }
}

async function restore(client: Itemwise, file: string, name: string | undefined): Promise<BankView> {
  const pages = records(file);
  const { data: contents } = backupContentsSchema.safeParse((await pages.next()).value);
  if (!contents)
    throw new InputError("is not a backup of this Itemwise or an earlier one. For an export, use `itemwise import`.", {
      file,
    });
  const bank = client.bank(name ?? contents.bank);
  const path = `/restores/${(await bank.send<{ id: string }>("POST", "/restores", contents)).id}`;
  const bar = progress("Restoring", totalRows(contents));
  let done = 0;
  const load = async (): Promise<BankView> => {
    for await (const page of pages) {
      await bank.send("POST", `${path}/pages`, page);
      bar.update((done += (page as BackupPage).rows.length));
    }
    return bank.send("POST", `${path}/finish`, contents);
  };
  return orUndo(load, () => bank.send("DELETE", path)).finally(() => bar.stop());
}

export async function runRestore(file: string, options: RestoreOptions): Promise<void> {
  const view = await connected(options, (client) => restore(client, file, options.bank));
  const counts = (["item", "learner", "response"] as const).map((what) => counted(view[`${what}s`], what));
  console.log(options.json ? JSON.stringify(view) : `${printable(view.bank)}: restored with ${counts.join(", ")}.`);
}

const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

/** Does some work, and calls `undo` if that fails or the process is told to stop. A second signal stops it at once. */
async function orUndo<Result>(work: () => Promise<Result>, undo: () => Promise<unknown>): Promise<Result> {
  let stopping: Promise<never> | undefined;
  const stop = (signal: (typeof SIGNALS)[number]): void => {
    stopping = Promise.allSettled([undo()]).then(() => process.exit(128 + constants.signals[signal]));
  };
  for (const signal of SIGNALS) process.once(signal, stop);
  try {
    return await work();
  } catch (error) {
    await (stopping ?? Promise.allSettled([undo()]));
    throw error;
  } finally {
    await stopping;
    for (const signal of SIGNALS) process.off(signal, stop);
  }
}
