import { PROFILES } from "../coldstart/traces/profiles.ts";
import { questionText } from "../coldstart/traces/question-text.ts";
import { counted } from "../records/counted.ts";
import { InputError } from "../records/input-error.ts";
import type { Item, Trace } from "../records/item.ts";
import { LIMITS } from "../records/limits.ts";
import { configuredReasoner } from "../inference/reasoner/configuration.ts";
import { REASONER_DEFAULTS } from "../inference/reasoner/defaults.ts";
import { ReasonerError, type Fault } from "../inference/reasoner/reasoner-error.ts";
import { Reasoner, type CachedTrace, type TraceCache } from "../inference/reasoner/reasoner.ts";
import { solveAll, type Solved } from "../inference/reasoner/solve-all.ts";
import { TokenBudget } from "../inference/reasoner/token-budget.ts";
import { diskCache } from "./disk-cache.ts";
import { progress } from "./progress.ts";
import type { ReasonerOptions } from "./reasoner-options.ts";
import { printable } from "./table.ts";

const FIXES: Record<Fault, string> = {
  busy: "Check that it is up, or lower --concurrency",
  item: "Check ITEMWISE_REASONER_MODEL, and that --max-tokens fits the model's context",
  setup: "Check ITEMWISE_REASONER_URL, ITEMWISE_REASONER_MODEL and ITEMWISE_REASONER_KEY",
  budget: "Raise --token-budget or lower --max-tokens",
};
const NOTICE_EVERY_MS = 10_000;

function traceCache(): TraceCache {
  const files = diskCache("traces");
  return {
    async get(key) {
      const content = await files.get(`${key}.json`);
      // A power cut can leave a new file empty.
      return content?.length ? (JSON.parse(content.toString()) as CachedTrace) : undefined;
    },
    put: (key, entry) => files.put(`${key}.json`, JSON.stringify(entry)),
  };
}

function retryNotices(): (error: ReasonerError, waitMs: number) => void {
  let last = -Infinity;
  return (error, waitMs) => {
    if (Date.now() - last < NOTICE_EVERY_MS) return;
    last = Date.now();
    console.error(`${error.message}. Trying again in ${Math.ceil(waitMs / 1000)} s.`);
  };
}

function report({ traces, refused, stopped }: Solved, items: Item[], wanted: number, spent: number): void {
  const got = traces.flat();
  const account = `${got.length} of ${wanted} traces, for ${counted(spent, "new token")}`;
  if (stopped instanceof ReasonerError) {
    const kept = got.length > 0 ? ` Kept ${account}: the same command goes on from there.` : "";
    throw new InputError(`${stopped.message}. ${FIXES[stopped.fault]}.${kept}`);
  }
  if (stopped) throw stopped;
  console.error(`Got ${account}.`);
  const cut = got.filter((trace) => trace.truncated).length;
  if (cut > 0) console.error(`${cut} were cut off, and are marked so. A higher --max-tokens asks for those again.`);
  if (refused.length === 0) return;
  const [{ question, error }] = refused;
  console.error(
    `${refused.length} were refused, the first for item ${printable(items[question].id)}. ${error.message}`,
  );
}

/** The items, with traces for those that have text and no trace, if a reasoner is configured. Supplied traces stay. */
export async function ensureTraces<T extends Item>(items: T[], options: ReasonerOptions = {}): Promise<T[]> {
  const lacking = items.filter((item) => !item.traces?.length && questionText(item) !== "");
  const configured = lacking.length > 0 && configuredReasoner(process.env);
  if (!configured) return items;
  const { profiles = PROFILES, concurrency = REASONER_DEFAULTS.concurrency, maxTokens, timeout } = options;
  const solvers = configured.models.flatMap((model) => profiles.map((profile) => ({ model, profile })));
  if (solvers.length > LIMITS.traces)
    throw new InputError(`An item holds at most ${LIMITS.traces} traces. Name fewer models or --profiles.`);

  const budget = new TokenBudget(options.tokenBudget ?? REASONER_DEFAULTS.tokenBudget);
  const reasoner = new Reasoner({
    endpoint: configured.endpoint,
    cache: traceCache(),
    budget,
    maxTokens,
    timeoutMs: timeout && timeout * 1000,
    onRetry: retryNotices(),
  });
  const wanted = lacking.length * solvers.length;
  const bar = progress("Traces", wanted);
  const solved = await solveAll(reasoner, lacking, solvers, concurrency, (done) => bar.update(done));
  bar.stop();
  report(solved, lacking, wanted, budget.spent);
  const found = new Map<T, Trace[]>(lacking.map((item, index) => [item, solved.traces[index]]));
  return items.map((item) => (found.has(item) ? { ...item, traces: found.get(item) } : item));
}
