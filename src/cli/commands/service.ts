import { InvalidArgumentError, Option, type Command } from "commander";
import { addConnectOptions, addServeOptions, numberOption, type ServeOptions } from "../options.ts";
import { addMapping } from "../read-options.ts";
import type { StreamOptions } from "../run/stream.ts";

export function addServe(program: Command): void {
  addServeOptions(
    program.command("demo").description("serve, with a sample bank that a simulated class answers live"),
  ).action(async (options: ServeOptions) => (await import("../run/demo.ts")).runDemo(options));
  addServeOptions(program.command("serve").description("run the service on this machine")).action(
    async (options: ServeOptions) => {
      const { startLocalServer } = await import("../local-server.ts");
      await (
        await startLocalServer(options)
      ).ended;
    },
  );
}

function topicName(name: string): string {
  if (!/^[\w.-]{1,200}$/.test(name))
    throw new InvalidArgumentError("Use letters, digits, dots, dashes and underscores.");
  return name;
}

function startOf(text: string): StreamOptions["from"] {
  if (text === "earliest" || text === "latest") return text;
  if (/^\d{1,15}$/.test(text)) return Number(text);
  if (/^\d{4}-\d\d-\d\d(?:T.*(?:Z|[+-]\d\d:\d\d))?$/.test(text) && !Number.isNaN(Date.parse(text)))
    return new Date(text);
  throw new InvalidArgumentError("Give earliest, latest, an offset, or a time such as 2027-01-02T10:00:00Z.");
}

export function addStream(program: Command): void {
  const stream = program
    .command("stream")
    .description("fold evidence through Kafka, and read responses from your own topic");
  addConnectOptions(stream)
    .addOption(
      new Option("--prefix <name>", "starts the names of topics and groups; one for each server")
        .env("ITEMWISE_KAFKA_PREFIX")
        .argParser(topicName)
        .default("itemwise"),
    )
    .option("--partitions <n>", "partitions of a topic that has to be made", numberOption(1, 1024, "whole"), 8)
    .option("--session-timeout <seconds>", "how long a silent process keeps its partitions", numberOption(1, 600), 10)
    .option("--metrics-port <n>", "serve Prometheus metrics at /metrics", numberOption(0, 65_535, "whole"))
    .option("--metrics-host <address>", "0.0.0.0 serves other machines too", "127.0.0.1")
    .optionsGroup("Reading your own topic:")
    .option("--topic <name>", "a topic of responses, xAPI statements or Caliper events", topicName)
    .option("--bank <name>", "the bank that they go to, which is made if need be")
    .option("--from <start>", "earliest, latest, an offset or a time; used on the first run only", startOf, "earliest")
    .option("--map <field=path>", "where your own JSON has a field, as in learner=user.id; may be repeated", addMapping)
    .option("--bridge-only", "fold nothing, for a server that does its own folding")
    .addHelpText(
      "after",
      "\nITEMWISE_KAFKA_BROKERS names the brokers. For TLS and SASL there are\nITEMWISE_KAFKA_TLS, _CA, _CERT, _KEY, _USERNAME, _PASSWORD and _SASL.",
    )
    .action(async (options: StreamOptions) => (await import("../run/stream.ts")).runStream(options));
}
