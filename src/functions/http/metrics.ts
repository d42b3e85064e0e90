import type { Env } from "../env.ts";
import { directoryOf } from "../objects.ts";

/** Counters' values, by a series' name and labels as Prometheus writes them. */
export type Counts = Record<string, number>;

const BUCKET_SECONDS = [0.005, 0.025, 0.1, 0.25, 1, 2.5, 10, Infinity];
const DURATION = "itemwise_request_duration_seconds";
const METHODS = new Set(["GET", "HEAD", "PUT", "POST", "PATCH", "DELETE", "OPTIONS"]);
/** A scrape reaches one isolate of many, so each adds its counts to the directory's totals, this often while it is busy. */
const REPORT_MS = 30_000;

const FAMILIES = {
  itemwise_build_info: ["gauge", "The version that is running"],
  itemwise_requests_total: ["counter", "Requests, by route, method and status"],
  [DURATION]: ["histogram", "Time to answer a request, by route"],
  itemwise_responses_total: ["counter", "Learners' responses that were sent, by outcome"],
  itemwise_banks: ["gauge", "Banks"],
  itemwise_bank_items: ["gauge", "Items in a bank"],
  itemwise_bank_learners: ["gauge", "Learners in a bank"],
  itemwise_bank_responses: ["gauge", "Responses stored in a bank"],
  itemwise_bank_pending: ["gauge", "Responses that are not yet in a bank's estimates"],
};

let counts: Counts = {};
let reportedAt: number | undefined;
/** For each route, the requests in each bucket, and then their seconds. */
let durations = new Map<string, number[]>();

export function series(name: string, labels: Record<string, string | number>): string {
  const escaped = (value: string | number): string => String(value).replace(/["\\]/g, "\\$&").replaceAll("\n", "\\n");
  return `${name}{${Object.entries(labels)
    .map(([label, value]) => `${label}="${escaped(value)}"`)
    .join()}}`;
}

export function addCounts(total: Counts, more: Counts): Counts {
  for (const name in more) total[name] = (total[name] ?? 0) + more[name];
  return total;
}

function add(name: string, amount: number): void {
  counts[name] = (counts[name] ?? 0) + amount;
}

export function countRequest(method: string, route: string, status: number, ms: number): void {
  add(
    `itemwise_requests_total{route="${route}",method="${METHODS.has(method) ? method : "other"}",status="${status}"}`,
    1,
  );
  const tally = durations.get(route) ?? durations.set(route, [...BUCKET_SECONDS.map(() => 0), 0]).get(route)!;
  for (const [bucket, seconds] of BUCKET_SECONDS.entries()) if (ms <= 1000 * seconds) tally[bucket]++;
  tally[BUCKET_SECONDS.length] += ms / 1000;
}

export function countResponses(outcome: "accepted" | "duplicate" | "rejected", responses = 1): void {
  add(`itemwise_responses_total{outcome="${outcome}"}`, responses);
}

/** Hands this isolate's counts to the directory, and gives the totals. Counts whose report fails are lost. */
export function reportCounts(env: Env, when: "now" | "if due"): Promise<Counts> | undefined {
  if (when === "if due" && Date.now() - (reportedAt ??= Date.now()) < REPORT_MS) return undefined;
  for (const [route, tally] of durations) {
    for (const [bucket, seconds] of BUCKET_SECONDS.entries())
      add(series(`${DURATION}_bucket`, { route, le: seconds === Infinity ? "+Inf" : seconds }), tally[bucket]);
    add(series(`${DURATION}_sum`, { route }), tally.at(-1)!);
    add(series(`${DURATION}_count`, { route }), tally.at(-2)!);
  }
  const report = counts;
  [counts, durations, reportedAt] = [{}, new Map(), Date.now()];
  return directoryOf(env).count(report);
}

/** Prometheus's text format. */
export function exposition(values: Counts): string {
  const byFamily = Map.groupBy(Object.keys(values), (name) => name.replace(/(_bucket|_sum|_count)?({.*)?$/s, ""));
  const lines = Object.entries(FAMILIES).flatMap(([family, [type, help]]) => [
    `# HELP ${family} ${help}`,
    `# TYPE ${family} ${type}`,
    ...(byFamily.get(family) ?? []).map((name) => `${name} ${values[name]}`),
  ]);
  return `${lines.join("\n")}\n`;
}
