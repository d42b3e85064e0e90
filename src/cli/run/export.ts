import type { BankClient } from "../../client/index.ts";
import { ITEM_COLUMNS, recordWriter, RESPONSE_COLUMNS } from "../../formats/write.ts";
import { connected } from "../connect.ts";
import { progress } from "../progress.ts";
import type { BankOptions } from "../options.ts";
import { writeWhole } from "../output-file.ts";

export type ExportKind = "items" | "estimates" | "learners" | "responses" | "sessions";

export interface ExportOptions extends BankOptions {
  format?: "csv" | "jsonl";
  out?: string;
}

const CHUNK_CHARACTERS = 64_000;

const EXPORTS: Record<ExportKind, { columns: string[]; records(bank: BankClient): AsyncIterable<object> }> = {
  items: { columns: ITEM_COLUMNS, records: (bank) => bank.items({ traces: true }) },
  responses: { columns: RESPONSE_COLUMNS, records: (bank) => bank.responses() },
  sessions: {
    columns: ["learner", "session", "score", "standard_error", "decision", "length", "reason", "cut", "started_at"],
    records: (bank) => bank.sessions(),
  },
  estimates: {
    columns: ["id", "difficulty", "difficulty_sd", "discrimination", "guessing", "responses", "flags"],
    async *records(bank) {
      for await (const { id, difficulty, discrimination, guessing, responses, flags } of bank.items()) {
        // A fixed item has no sd, and so reads back as fixed.
        const [mean, sd] = [difficulty.mean, difficulty.sd || undefined];
        yield {
          id,
          difficulty: mean,
          difficulty_sd: sd,
          discrimination,
          guessing,
          responses,
          flags: flags.map(({ kind }) => kind).join(" "),
        };
      }
    },
  },
  learners: {
    columns: ["learner", "ability", "ability_sd", "responses"],
    async *records(bank) {
      for await (const { learner, ability, responses } of bank.learners())
        yield { learner, ability: ability.mean, ability_sd: ability.sd, responses };
    },
  },
};

async function* text(what: ExportKind, records: AsyncIterable<object>, options: ExportOptions): AsyncGenerator<string> {
  const named = /\.(csv|jsonl|json)(\.gz)?$/i.exec(options.out ?? "")?.[1].toLowerCase();
  const format = options.json ? "json" : (options.format ?? named ?? (what === "items" ? "jsonl" : "csv"));
  const writer = recordWriter(format === "csv" ? "csv" : "jsonl", EXPORTS[what].columns);
  const bar = (options.out ?? "-") !== "-" || !process.stdout.isTTY ? progress(`Exporting ${what}:`) : undefined;
  let chunk = format === "json" ? `{"${what === "estimates" ? "items" : what}": [\n` : writer.header;
  let count = 0;
  try {
    for await (const record of records) {
      chunk += (format === "json" && count > 0 ? "," : "") + writer.line(record);
      count++;
      if (chunk.length < CHUNK_CHARACTERS) continue;
      yield chunk;
      chunk = "";
      bar?.update(count);
    }
  } finally {
    bar?.stop();
  }
  yield format === "json" ? `${chunk}]}\n` : chunk;
}

export function runExport(what: ExportKind, options: ExportOptions): Promise<void> {
  return connected(options, async (client) => {
    const bank = client.bank(options.bank);
    await bank.status();
    const chunks = text(what, EXPORTS[what].records(bank), options);
    const { out = "-" } = options;
    await writeWhole(out, chunks, { gzip: out.endsWith(".gz") });
  });
}
