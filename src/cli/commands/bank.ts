import { Option, type Command } from "commander";
import { addJoin, addReadOptions } from "../read-options.ts";
import type { ExportKind, ExportOptions } from "../run/export.ts";
import type { ImportOptions } from "../run/import.ts";
import type { RestoreOptions } from "../run/backup.ts";
import { addBankOptions, addConnectOptions, type BankOptions } from "../options.ts";

/** The commands that work on one bank of a running server. */
export function addBankCommands(program: Command): void {
  const importing = program
    .command("import")
    .description("send items, responses or learners to a bank, making it if need be")
    .argument("<file>", "items, responses or learners; - is standard input");
  addBankOptions(importing)
    .addOption(
      new Option("--mode <mode>", "the bank's mode; practice for a new one").choices(["practice", "assessment"]),
    )
    .option("--dry-run", "say what would be added, matched, replaced and refused, and change nothing")
    .option("--json", "print one JSON document")
    .optionsGroup("Where the file and the bank differ:")
    .addOption(new Option("--replace", "the file is right").conflicts("add"))
    .option("--add", "the bank is right: add only what is new")
    .option("--retake <name>", "a file with no dates is another sitting of the same quiz")
    .addOption(
      new Option("--match <how>", "take questions for the bank's items in order, or by exact id alone").choices([
        "position",
        "none",
      ]),
    )
    .option("--join <id=id>", "an item's id in the file and in the bank; may be repeated", addJoin);
  addReadOptions(importing).action(async (file: string, options: ImportOptions) =>
    (await import("../run/import.ts")).runImport(file, options),
  );

  const exporting = program
    .command("export")
    .description("write out part of a bank; import reads back all but sessions");
  addBankOptions(exporting)
    .addArgument(
      exporting
        .createArgument("[what]", "what to write")
        .choices(["items", "estimates", "learners", "responses", "sessions"])
        .default("items"),
    )
    .addOption(
      new Option(
        "--format <format>",
        "by default as --out ends, or else JSON Lines for items and CSV for the rest",
      ).choices(["csv", "jsonl"]),
    )
    .option("--out <file>", "write to this file, and not to standard output")
    .addOption(new Option("--json", "write one JSON document").conflicts("format"))
    .action(async (what: ExportKind, options: ExportOptions) =>
      (await import("../run/export.ts")).runExport(what, options),
    );

  addBankOptions(program.command("recalibrate").description("refit a live bank from its stored responses"))
    .option("--json", "print one JSON document")
    .action(async (options: BankOptions) => (await import("../run/recalibrate.ts")).runRecalibrate(options));

  addBankOptions(program.command("backup").description("write an exact copy of a live bank to a file"))
    .argument("<file>", "gzipped JSON Lines; - is standard output")
    .option("--json", "print one JSON document")
    .action(async (file: string, options: BankOptions) => (await import("../run/backup.ts")).runBackup(file, options));

  addConnectOptions(program.command("restore").description("make a new bank from a backup"))
    .argument("<file>", "what backup wrote; - is standard input")
    .option("--bank <name>", "the new bank's name, if not the one in the backup")
    .option("--json", "print one JSON document")
    .action(async (file: string, options: RestoreOptions) =>
      (await import("../run/backup.ts")).runRestore(file, options),
    );
}
