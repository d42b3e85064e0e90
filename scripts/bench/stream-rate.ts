/**
 * One `itemwise stream` process works off a backlog on a local broker, beside kafkajs consumers that only parse it. Needs a
 * build, and Linux for /proc. `--events N` sets the backlog, `--items N` the bank, and `--rounds N` how often each is run.
 */
import { execFile } from "node:child_process";
import { setTimeout as sleep } from "node:timers/promises";
import { parseArgs, promisify } from "node:util";
import { quantile } from "../../src/maths/quantile.ts";
import { statusWhen } from "../../src/cli/connect.ts";
import { packagePath } from "../../src/cli/package-path.ts";
import { table, type Cell } from "../../src/cli/table.ts";
import { Connection } from "../../src/stream/kafka/connection.ts";
import { FETCH_SIZES } from "../../src/stream/kafka/consume.ts";
import { namesUnder } from "../../src/stream/topics.ts";
import { Deployment, KEY, type Served } from "../kafka/deployment.ts";
import { layBacklog, type Backlog } from "./support/backlog.ts";
import type { Pace, Parsing } from "./support/parse-only.ts";
import { clock, mebibytes } from "./support/proc.ts";
import { stocked } from "./support/stocked.ts";

const { values } = parseArgs({
  allowPositionals: true,
  options: {
    events: { type: "string", default: "8000000" },
    items: { type: "string", multiple: true, default: ["1000", "100000"] },
    rounds: { type: "string", default: "6" },
  },
});
const [EVENTS, ROUNDS] = [Number(values.events), Number(values.rounds)];
const LEAST_REAL_EVENTS = 20_000;
/** Every reader is timed from this share of the backlog on, when it is warm. */
const UNTIMED = 0.1;

interface Round {
  /** Until the bank has the last states. */
  folding: Pace;
  /** Events a second, until the last states and offsets are committed too. */
  committing: number;
  stock: Pace;
  mended: Pace;
  /** The process's, from its start to its last commit. */
  peak: number;
  peakAtTenth: number;
}

async function parse(parsing: Parsing): Promise<Pace> {
  const script = packagePath("scripts/bench/support/parse-only.ts");
  const { stdout } = await promisify(execFile)(process.execPath, ["--import", "tsx", script, JSON.stringify(parsing)]);
  return JSON.parse(stdout) as Pace;
}

/** A new process takes over from the last, and works the backlog off. */
async function fold(
  deployment: Deployment,
  server: Served,
  prefix: string,
  backlog: Backlog,
): Promise<Pick<Round, "folding" | "committing" | "peak">> {
  const processor = await deployment.stream(server, prefix);
  let untimed = 0;
  while ((untimed = await processor.count("folded")) < UNTIMED * backlog.events) await sleep(25);
  const [timed, elapsed] = [backlog.events - untimed, clock([processor.pid])];
  await backlog.inBank();
  const [seconds, cpu] = elapsed();
  await backlog.committed();
  const [[inAll], peak] = [elapsed(), Math.round(mebibytes(processor.pid, "VmHWM"))];
  await processor.stop();
  return { folding: { rate: timed / seconds, micros: (1e6 * cpu) / timed }, committing: timed / inAll, peak };
}

async function rounds(deployment: Deployment, items: number): Promise<Round[]> {
  const { server, bank, respond } = await stocked(deployment, items);
  await respond(Math.max(LEAST_REAL_EVENTS, items));
  // A bank that went to sleep would wake in a new epoch, and the backlog would be passed over.
  const awake = setInterval(() => void bank.item("item-0"), 2000);
  const prefix = `items${items}`;
  const first = await deployment.stream(server, prefix);
  await statusWhen(bank, ({ pending }) => pending === 0);
  while ((await first.count("estimates")) < items) await sleep(100);
  await first.stop();

  const [broker, names] = [deployment.broker.address, namesUnder(prefix)];
  const connection = new Connection({ brokers: [broker] });
  const lay = (events: number): Promise<Backlog> =>
    layBacklog(connection, names, { url: server.url, key: KEY }, events);
  const parsing = { broker, topic: names.evidence, events: EVENTS, untimed: UNTIMED * EVENTS, fetchSizes: FETCH_SIZES };
  const results: Round[] = [];
  while (results.length < ROUNDS) {
    const { peak: peakAtTenth } = await fold(deployment, server, prefix, await lay(EVENTS / 10));
    const backlog = await lay(EVENTS);
    const readers = [
      async () => ({ stock: await parse({ ...parsing, mended: false }) }),
      async () => ({ mended: await parse({ ...parsing, mended: true }) }),
      () => fold(deployment, server, prefix, backlog),
    ];
    const round = { peakAtTenth };
    // They take turns to go first.
    for (const turn of readers.keys()) Object.assign(round, await readers[(results.length + turn) % readers.length]());
    results.push(round as Round);
  }
  connection.close();
  clearInterval(awake);
  await server.stop();
  return results;
}

const FIGURES: [name: string, digits: number, of: (round: Round) => number][] = [
  ["Million folded/s", 1, ({ folding }) => folding.rate / 1e6],
  ["Million parsed/s by kafkajs", 1, ({ stock }) => stock.rate / 1e6],
  ["Ratio", 2, ({ folding, stock }) => folding.rate / stock.rate],
  ["Ratio, with the last commit", 2, ({ committing, stock }) => committing / stock.rate],
  ["Million parsed/s on our sockets", 1, ({ mended }) => mended.rate / 1e6],
  ["Ratio to that", 2, ({ folding, mended }) => folding.rate / mended.rate],
  ["CPU µs an event, folding", 2, ({ folding }) => folding.micros],
  ["CPU µs an event, kafkajs", 2, ({ stock }) => stock.micros],
  ["CPU µs an event, on our sockets", 2, ({ mended }) => mended.micros],
  [`Peak MB, ${EVENTS / 1e7} million events`, 0, ({ peakAtTenth }) => peakAtTenth],
  [`Peak MB, ${EVENTS / 1e6} million`, 0, ({ peak }) => peak],
];

function spread(figures: number[], digits: number): string {
  const [median, least, most] = [0.5, 0, 1].map((p) => quantile(figures, p).toFixed(digits));
  return `${median} (${least} to ${most})`;
}

await Deployment.during(async (deployment) => {
  const banks: Round[][] = [];
  for (const items of values.items) banks.push(await rounds(deployment, Number(items)));
  const rows = FIGURES.map(([name, digits, of]): Cell[] => [
    name,
    ...banks.map((each) => spread(each.map(of), digits)),
  ]);
  console.log(table([`Median and range of ${ROUNDS} rounds`, ...values.items.map((items) => `${items} items`)], rows));
});
process.exit(0);
