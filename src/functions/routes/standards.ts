import type { MiddlewareHandler } from "hono";
import * as z from "zod";
import { eventReceiptSchema, type EventReceipt } from "../../api/responses.ts";
import { caliperEvents, fromCaliper } from "../../formats/events/caliper.ts";
import { derivedId, fromXapi } from "../../formats/events/xapi.ts";
import { isObject } from "../../formats/files/json.ts";
import { route, type Call } from "../http/route.ts";
import { Problem } from "../../api/problem.ts";
import { takeEvents } from "./take-events.ts";

const XAPI = "/v1/banks/{bank}/xapi";
const VERSION_HEADER = "x-experience-api-version";
const VERSIONS = ["1.0.3", "2.0.0"];
/** Proxies refuse a reply whose headers pass a few kilobytes. */
const REJECTIONS_IN_HEADER = 3;

const statementSchema = z.looseObject({ actor: z.looseObject({}), verb: z.looseObject({}), object: z.looseObject({}) });

/** Every xAPI reply names the version that it follows, refusals included. */
export const xapiVersion: MiddlewareHandler = async (context, next) => {
  await next();
  context.header(VERSION_HEADER, VERSIONS[Number(context.req.header(VERSION_HEADER)?.startsWith("2.") ?? false)]);
};

/** xAPI fixes the reply's body, so the receipt goes in headers. */
function receiptHeaders({ accepted, duplicates, rejected, skipped }: EventReceipt): Record<string, string> {
  const reasons = JSON.stringify({
    skipped: skipped.map(({ reason, count }) => ({ reason, count })),
    rejected: rejected
      .slice(0, REJECTIONS_IN_HEADER)
      .map(({ index, detail }) => ({ index, detail: detail.slice(0, 200) })),
  });
  return {
    "itemwise-accepted": String(accepted),
    "itemwise-duplicates": String(duplicates),
    "itemwise-skipped": String(skipped.reduce((sum, { count }) => sum + count, 0)),
    "itemwise-rejected": String(rejected.length),
    "itemwise-reasons": reasons.replace(/[^ -~]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`),
  };
}

async function takeStatements(call: Call<unknown, unknown>, statements: unknown[]): Promise<Record<string, string>> {
  const version = call.context.req.header(VERSION_HEADER);
  if (version !== undefined && !/^[12]\.0(?:\.\d+)?$/.test(version))
    throw new Problem(400, `X-Experience-API-Version: send ${VERSIONS.join(" or ")}.`);
  return receiptHeaders(await takeEvents(call, statements, fromXapi));
}

export const standardRoutes = [
  route({
    method: "post",
    path: `${XAPI}/statements`,
    summary:
      "Record the answers among xAPI statements. The reply lists the statements' ids, and has counts in its headers",
    access: "write",
    body: z.unknown(),
    documentedBody: z.union([statementSchema, z.array(statementSchema)]),
    reply: z.array(z.string()),
    async handle(call) {
      const statements: unknown[] = Array.isArray(call.body) ? call.body : [call.body];
      const headers = await takeStatements(call, statements);
      const ids = statements.map((each) => (isObject(each) && typeof each.id === "string" ? each.id : derivedId(each)));
      return Response.json(ids, { headers });
    },
  }),
  route({
    method: "put",
    path: `${XAPI}/statements`,
    summary: "Record one xAPI statement under the id that `statementId` gives",
    access: "write",
    query: z.object({ statementId: z.string().optional() }),
    body: z.unknown(),
    documentedBody: statementSchema,
    async handle(call) {
      const { body, query } = call;
      if (!query.statementId) throw new Problem(400, "statementId: PUT needs the statement's id. Add it, or use POST.");
      if (!isObject(body)) throw new Problem(400, "PUT takes one statement. Use POST for several.");
      if ((body.id ?? query.statementId) !== query.statementId)
        throw new Problem(400, "id: it differs from statementId. Send the same in both.");
      const headers = await takeStatements(call, [{ ...body, id: query.statementId }]);
      return new Response(null, { status: 204, headers });
    },
  }),
  route({
    method: "get",
    path: `${XAPI}/about`,
    summary: "The xAPI versions that are taken. Forwarders call it to test their settings",
    access: "read",
    reply: z.object({ version: z.array(z.string()) }),
    handle: async () => ({ version: VERSIONS }),
  }),
  route({
    method: "post",
    path: "/v1/banks/{bank}/caliper",
    summary: "Record the item grades in a Caliper envelope",
    access: "write",
    body: z.unknown(),
    documentedBody: z.looseObject({ data: z.array(z.looseObject({ type: z.string() })) }),
    reply: eventReceiptSchema,
    handle: (call) => takeEvents(call, caliperEvents(call.body), fromCaliper),
  }),
];
