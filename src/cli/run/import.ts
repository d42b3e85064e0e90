import {
  describePlan,
  importFile,
  planImport,
  type ImportChoices,
  type ImportPlan,
  type ImportQuestion,
  type ImportResult,
} from "../../client/import-file.ts";
import type { BankClient } from "../../client/index.ts";
import { grouped } from "../../records/text.ts";
import { numberRepeats } from "../../formats/number-repeats.ts";
import { describeSummary, readAny, type AnyFile, type ReadOptions } from "../../formats/read.ts";
import type { Mode } from "../../records/settings.ts";
import { awaitEstimates } from "../await-estimates.ts";
import { connected } from "../connect.ts";
import { progress } from "../progress.ts";
import { nameOf, rereadable } from "../read-file.ts";
import type { BankOptions } from "../options.ts";
import { SpillingTable } from "../spilling-table.ts";
import { printable } from "../table.ts";

export interface ImportOptions extends BankOptions, ReadOptions, ImportChoices {
  mode?: Mode;
  dryRun?: boolean;
}

const NEEDED = { retake: "--retake NAME", itemPrefix: "--item-prefix TEXT", learnerPrefix: "--learner-prefix TEXT" };

const newNumbering = (): ReturnType<typeof numberRepeats> => numberRepeats(() => new SpillingTable());

export function runImport(path: string, options: ImportOptions): Promise<void> {
  return connected(options, async (client) => {
    const bank = client.bank(options.bank);
    const source = await rereadable(path);
    let file!: AnyFile;
    const open = async (): Promise<AnyFile> => (file = await readAny(nameOf(path), source(), options));
    const bar = progress("Checking:");
    const plan = await planImport(open, bank, {
      ...options,
      newNumbering,
      onProgress: (read) => bar.update(read),
    }).finally(() => bar.stop());
    const { summary } = file;
    console.error(describeSummary(summary));
    const planned = describePlan(plan).join("\n  ");
    const stopped = options.dryRun || plan.questions.length > 0;
    if (!options.dryRun) console.error(planned);
    for (const question of plan.questions) console.error(asked(question));

    const reopen = async (): Promise<AnyFile> => (file.kind === "responses" ? open() : file);
    const result = stopped ? undefined : await send(reopen, plan, bank, options);
    const { rejected, rejections } = result ?? plan;
    if (plan.questions.length === 0)
      for (const { line, detail } of rejections) console.error(printable(`${summary.file}, line ${line}: ${detail}`));
    if (rejected > 0 || plan.questions.length > 0) process.exitCode = 2;
    const name = printable(options.bank);
    if (options.json) console.log(JSON.stringify({ bank: options.bank, ...result, plan, summary }));
    else if (result)
      console.log(
        `${name}: ${grouped(result.accepted)} ${plan.kind} taken, ${grouped(result.duplicates)} already there, ${grouped(rejected)} rejected.`,
      );
    else if (options.dryRun) console.log(`${name}: ${planned}`);
    if (result?.import && !options.json)
      console.error(`To take it back, run \`itemwise undo ${result.import}\` on this bank.`);
    if (stopped) console.error("Nothing was imported.");
  });
}

/** A question, with the option that gives each answer. */
function asked({ text, answers }: ImportQuestion): string {
  const lines = answers.map(({ label, choices = {}, needs }) => {
    const flags = Object.entries(choices).map(([name, value]) => (value === true ? `--${name}` : `--${name} ${value}`));
    return `${label}: ${needs ? NEEDED[needs] : flags.join(" ")}`;
  });
  return [text, ...lines].map(printable).join("\n  ");
}

async function send(
  read: () => Promise<AnyFile>,
  plan: ImportPlan,
  bank: BankClient,
  { mode, replace }: ImportOptions,
): Promise<ImportResult> {
  if (plan.changes_nothing && plan.records > 0 && !mode && !replace) {
    await awaitEstimates(bank);
    return { kind: plan.kind, accepted: 0, duplicates: plan.records, rejected: 0, rejections: [] };
  }
  const file = await read();
  let opened = false;
  const open = async (): Promise<BankClient> => {
    await bank.configure({ mode });
    opened = true;
    return bank;
  };
  const bar = progress(`Importing ${file.kind}:`, plan.records);
  let sent = 0;
  const result = await importFile(file, open, (records) => bar.update((sent = records)), plan, {
    name: file.summary.file,
    stored: replace ? 0 : plan.leading_duplicates,
    number: newNumbering(),
  })
    .finally(() => bar.stop())
    .catch((error: unknown) => {
      if (sent > 0)
        console.error(
          `Stopped after ${grouped(sent)} ${file.kind}. Mend the cause and import again: none counts twice.`,
        );
      throw error;
    });
  if (opened) await awaitEstimates(bank);
  return result;
}
