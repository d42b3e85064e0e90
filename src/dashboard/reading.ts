/** All that needs the file readers. They outweigh the rest of the dashboard, so this is loaded only on demand. */
import "./jitless.ts";
import { describePlan, planImport, type ImportPlan, type PlanOptions } from "../client/import-file.ts";
import type { BankClient } from "../client/index.ts";
import { blobSource, describeSummary, readAny, type AnyFile, type ReadOptions } from "../formats/read.ts";

export { importFile } from "../client/import-file.ts";
export { pastedItem } from "./pasted-item.ts";

/** A file that has been read to its end, and compared with a bank. */
export interface Checked {
  plan: ImportPlan;
  contents: string[];
  effects: string[];
  /** How many records the reader left out. */
  skipped: number;
}

export function openFile(file: File, options: ReadOptions): Promise<AnyFile> {
  return readAny(file.name, blobSource(file), options);
}

export async function checkFile(
  file: File,
  options: ReadOptions,
  bank: BankClient,
  choices: PlanOptions,
): Promise<Checked> {
  let opened!: AnyFile;
  const open = async (): Promise<AnyFile> => (opened = await openFile(file, options));
  const plan = await planImport(open, bank, { ...choices, itemPrefix: options.itemPrefix });
  return {
    plan,
    contents: describeSummary(opened.summary).split("\n"),
    effects: describePlan(plan),
    skipped: opened.summary.skipped.reduce((sum, { count }) => sum + count, 0),
  };
}
