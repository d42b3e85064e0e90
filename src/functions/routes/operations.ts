import pLimit from "p-limit";
import * as z from "zod";
import manifest from "../../../package.json" with { type: "json" };
import { actPageSchema } from "../../api/admin.ts";
import { pageQuerySchema } from "../../api/page.ts";
import type { Env } from "../env.ts";
import { exposition, reportCounts, series, type Counts } from "../http/metrics.ts";
import { route } from "../http/route.ts";
import { bankOf, directoryOf } from "../objects.ts";
import { logUnlessGone } from "../../api/problem.ts";

const BANKS_AT_ONCE = 4;

async function bankGauges(env: Env, uid: string): Promise<Counts> {
  const view = await bankOf(env, uid).status().catch(logUnlessGone);
  if (!view) return {};
  const gauges = ["items", "learners", "responses", "pending"] as const;
  return Object.fromEntries(gauges.map((name) => [series(`itemwise_bank_${name}`, { bank: view.bank }), view[name]]));
}

export const operationRoutes = [
  route({
    method: "get",
    path: "/metrics",
    summary: "The service's metrics, in Prometheus's text format",
    access: "admin",
    query: z.object({
      banks: z.enum(["true", "false"]).optional().describe("Include each bank's counts, which keeps every bank awake"),
    }),
    async handle({ env, query }) {
      const [totals, banks] = await Promise.all([reportCounts(env, "now"), directoryOf(env).banks()]);
      const gauges = await pLimit(BANKS_AT_ONCE).map(query.banks === "true" ? banks : [], ({ uid }) =>
        bankGauges(env, uid),
      );
      const own = { [series("itemwise_build_info", { version: manifest.version })]: 1, itemwise_banks: banks.length };
      return new Response(exposition(Object.assign(own, totals, ...gauges) as Counts), {
        headers: { "content-type": "text/plain; version=0.0.4; charset=utf-8" },
      });
    },
  }),
  route({
    method: "get",
    path: "/v1/audit",
    summary: "List administrative acts, newest first",
    access: "admin",
    query: pageQuerySchema,
    reply: actPageSchema,
    handle: ({ env, query }) =>
      directoryOf(env).acts(parseInt(query.cursor ?? "") || Number.MAX_SAFE_INTEGER, query.limit),
  }),
];
