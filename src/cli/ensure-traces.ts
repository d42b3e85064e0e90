import { PROFILES, questionText, type Question } from "../coldstart/traces/prompts.ts";
import { counted } from "../records/text.ts";
import { InputError } from "../records/input-error.ts";
import type { Item, Rating, Trace } from "../records/item.ts";
import { LIMITS } from "../records/limits.ts";
import { askAll, type Answers } from "../inference/reasoner/ask-all.ts";
import { REASONER_DEFAULTS } from "../inference/reasoner/defaults.ts";
import { ReasonerError } from "../inference/reasoner/errors.ts";
import { Reasoner, type CachedTrace, type TraceCache } from "../inference/reasoner/reasoner.ts";
import { TokenBudget } from "../inference/reasoner/token-budget.ts";
import { diskCache } from "./disk-cache.ts";
import { progress } from "./progress.ts";
import { FIXES, reasonerFor } from "./reasoner-settings.ts";
import type { ReasonerOptions } from "./reasoner-options.ts";
import { printable } from "./table.ts";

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

/** `wanted` is such as "8 traces". */
function report({ answers, refused, stopped }: Answers<unknown>, items: Item[], wanted: string, spent: number): void {
  const got = answers.flat().length;
  const account = `${got} of ${wanted}, for ${counted(spent, "new token")}`;
  if (stopped instanceof ReasonerError) {
    const kept = got > 0 ? ` Kept ${account}: the same command goes on from there.` : "";
    throw new InputError(`${stopped.message}. ${FIXES[stopped.fault]}.${kept}`);
  }
  if (stopped) throw stopped;
  console.error(`Got ${account}.`);
  if (refused.length === 0) return;
  const [{ question, error }] = refused;
  console.error(
    `${refused.length} were refused, the first for item ${printable(items[question].id)}. ${error.message}`,
  );
}

/**
 * The items, with traces for those that have text and no trace, if a reasoner is configured. Supplied traces stay.
 * The same items are rated by the models for which `rates` holds.
 */
export async function ensureTraces<T extends Item>(
  items: T[],
  options: ReasonerOptions = {},
  rates: (model: string) => boolean = () => false,
): Promise<T[]> {
  const lacking = items.filter((item) => !item.traces?.length && questionText(item) !== "");
  const configured = lacking.length > 0 && reasonerFor(options);
  if (!configured) return items;
  const { profiles = PROFILES, concurrency = REASONER_DEFAULTS.concurrency } = options;
  const solvers = configured.models.flatMap((model) => profiles.map((profile) => ({ model, profile })));
  if (solvers.length > LIMITS.traces)
    throw new InputError(`An item holds at most ${LIMITS.traces} traces. Name fewer models or --profiles.`);
  const budget = new TokenBudget(options.tokenBudget ?? REASONER_DEFAULTS.tokenBudget);
  const reasoner = new Reasoner({ ...configured, cache: traceCache(), budget, onRetry: retryNotices() });

  async function gather<Asked extends { model: string }, Answer>(
    what: "traces" | "ratings",
    asked: Asked[],
    ask: (question: Question, asked: Asked) => Promise<Answer | undefined>,
  ): Promise<Answer[][]> {
    const [wanted, before] = [lacking.length * asked.length, budget.spent];
    if (wanted === 0) return lacking.map(() => []);
    const bar = progress(`Getting ${what}`, wanted);
    const got = await askAll(ask, lacking, asked, concurrency, (done) => bar.update(done));
    bar.stop();
    report(got, lacking, `${wanted} ${what}`, budget.spent - before);
    return got.answers;
  }

  const traces = await gather(
    "traces",
    solvers,
    async (item, solver): Promise<Trace> => (await reasoner.solve(item, solver)).trace,
  );
  const cut = traces.flat().filter((trace) => trace.truncated).length;
  if (cut > 0) console.error(`${cut} were cut off, and are marked so. A higher --max-tokens asks for those again.`);
  const raters = configured.ratings ? configured.models.filter(rates).map((model) => ({ model })) : [];
  const ratings = await gather(
    "ratings",
    raters,
    async (item: Question & Pick<Item, "ratings">, { model }): Promise<Rating | undefined> => {
      const supplied = item.ratings?.find(({ by }) => by === model);
      const { value } = supplied ?? (await reasoner.rate(item, model));
      return value === undefined ? undefined : { by: model, value };
    },
  );

  const found = new Map(
    lacking.map((item, at) => {
      const others = item.ratings?.filter(({ by }) => !ratings[at].some((rating) => rating.by === by)) ?? [];
      return [item, { ...item, traces: traces[at], ratings: [...others, ...ratings[at]] }];
    }),
  );
  return items.map((item) => found.get(item) ?? item);
}
