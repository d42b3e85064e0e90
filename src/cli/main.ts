import { Command, CommanderError } from "commander";
import manifest from "../../package.json" with { type: "json" };
import { InputError } from "../records/input-error.ts";
import { addApme } from "./commands/apme.ts";
import { addBacktest } from "./commands/backtest.ts";
import { addBankCommands } from "./commands/bank.ts";
import { addCalibrate } from "./commands/calibrate.ts";
import { addCorrectionCommands } from "./commands/corrections.ts";
import { addEpisodes } from "./commands/episodes.ts";
import { addPredictorCommands } from "./commands/predictors.ts";
import { addServe, addStream } from "./commands/service.ts";
import { addSimulate } from "./commands/simulate.ts";

const program = new Command("itemwise")
  .description(manifest.description)
  .version(manifest.version)
  .configureHelp({ subcommandTerm: (command) => command.name() })
  .exitOverride();

program.commandsGroup("Run the service:");
addServe(program);
addStream(program);

program.commandsGroup("Work on a bank of a running service:");
addBankCommands(program);

program.commandsGroup("Put a mistake right:");
addCorrectionCommands(program);

program.commandsGroup("Study responses, with no server:");
addCalibrate(program);
addBacktest(program);
addSimulate(program);
addApme(program);

program.commandsGroup("Predict difficulty before anyone has answered:");
addPredictorCommands(program);
addEpisodes(program);

program.commandsGroup("Help:").helpCommand("help [command]", "list a command's options");

// A reader that leaves early, such as `head`, is no fault.
process.stdout.on("error", (error: NodeJS.ErrnoException) => {
  if (error.code !== "EPIPE") throw error;
  process.exit(0);
});

try {
  await program.parseAsync();
} catch (error) {
  if (error instanceof CommanderError) process.exit(error.exitCode === 0 ? 0 : 2);
  // A system error, such as a missing file, already names its path and cause.
  if (!(error instanceof InputError || (error instanceof Error && "syscall" in error))) throw error;
  console.error(error.message);
  process.exit(2);
}
