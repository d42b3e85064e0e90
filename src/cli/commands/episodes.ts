import type { Command } from "commander";
import { addReadOptions, addToList, type ReadOptions } from "../read-options.ts";
import { addReasonerOptions, type ReasonerOptions } from "../reasoner-options.ts";

export interface EpisodesOptions extends ReadOptions, ReasonerOptions {
  item?: string[];
  trace?: boolean;
  trajectory?: boolean;
  json?: boolean;
}

export function addEpisodes(program: Command): void {
  const command = program
    .command("episodes")
    .description("label each sentence of a trace with its episode")
    .argument("<file>", "items, or JSON Lines of {stem, sentences: [{text, part}]}; - is standard input")
    .option("--item <id>", "only this item; may be repeated", addToList)
    .option("--trace", "show each trace, coloured by episode, and its trajectory (the default on a terminal)")
    .option("--trajectory", "show only each trace's episodes, with runs collapsed")
    .option("--json", "print one JSON document (the default in a pipe is JSON Lines)")
    .action(async (file: string, options: EpisodesOptions) =>
      (await import("../run/episodes.ts")).runEpisodes(file, options),
    );
  addReasonerOptions(addReadOptions(command, "items"));
}
