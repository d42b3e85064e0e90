import type { Command } from "commander";
import type { ForGood } from "../run/corrections.ts";
import { addBankOptions, type BankOptions } from "../options.ts";

const run = (): Promise<typeof import("../run/corrections.ts")> => import("../run/corrections.ts");

/** The commands that put a mistake right in a live bank. */
export function addCorrectionCommands(program: Command): void {
  const command = (name: string, description: string): Command =>
    addBankOptions(program.command(name).description(description)).option("--json", "print one JSON document");

  command("imports", "list a bank's imports, newest first").action(async (options: BankOptions) =>
    (await run()).runImports(options),
  );
  command("undo", "take back an import, with its changes to items")
    .argument("[import]", "its id, as `imports` lists it; by default the latest")
    .action(async (id: string | undefined, options: BankOptions) => (await run()).runUndo(id, options));
  command("void", "have a response stop counting")
    .argument("<learner>")
    .argument("<item>")
    .argument("[response]", "its id or its time, if the learner has answered the item more than once")
    .action(async (learner: string, item: string, which: string | undefined, options: BankOptions) =>
      (await run()).runVoid(learner, item, which, options),
    );
  command("merge", "give one learner the responses and tests of another id")
    .argument("<learner>", "the id that stays")
    .requiredOption("--from <learner>", "the id that goes")
    .action(async (learner: string, options: BankOptions & { from: string }) =>
      (await run()).runMerge(learner, options),
    );
  command("remove", "remove items with their responses, for good")
    .argument("<items...>", "their ids")
    .option("--yes", "do it; without this, it only says what would go")
    .action(async (items: string[], options: ForGood) => (await run()).runRemove(items, options));
  command("delete", "delete a bank with its items, learners, responses and keys, for good")
    .option("--yes", "do it; without this, it only says what would go")
    .action(async (options: ForGood) => (await run()).runDelete(options));
}
