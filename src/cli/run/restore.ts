import { createReadStream } from "node:fs";
import { pipeline } from "node:stream";
import { createGunzip } from "node:zlib";
import type { BankView, Itemwise } from "../../client/index.ts";
import { backupContentsSchema, type BackupPage } from "../../api/backups.ts";
import { counted } from "../../records/text.ts";
import { InputError } from "../../records/input-error.ts";
import { connected } from "../connect.ts";
import { orUndo } from "../or-undo.ts";
import { progress } from "../progress.ts";
import type { ConnectOptions } from "../server-options.ts";
import { printable } from "../table.ts";
import { totalRows } from "./backup.ts";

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
