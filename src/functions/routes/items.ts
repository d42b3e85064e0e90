import * as z from "zod";
import { importQuerySchema } from "../../api/imports.ts";
import { itemPageSchema, itemPatchSchema, itemsSavedSchema, itemViewSchema } from "../../api/items.ts";
import { pageQuerySchema } from "../../api/page.ts";
import { itemSchema } from "../../records/item.ts";
import { bankPart } from "../bank/parts.ts";
import { batchSchema, oneOrMany } from "../http/read-body.ts";
import { route } from "../http/route.ts";
import { readItems, readPatch } from "../../api/reading.ts";
import { removeItem } from "./correct.ts";

const path = "/v1/banks/{bank}/items";

export const itemRoutes = [
  route({
    method: "post",
    path,
    summary: "Create or update items, all or none. Fields that are left out are kept",
    access: "write",
    query: importQuerySchema,
    body: batchSchema,
    documentedBody: oneOrMany(itemSchema),
    reply: itemsSavedSchema.extend({
      ignored: z.array(z.string()).optional().describe("Fields that were sent, but that items do not have"),
    }),
    async handle({ env, bank, body, query }) {
      const { items, ignored } = readItems(body);
      return { ...(await bankPart(env, bank.uid, "editor").save(items, query.import)), ignored };
    },
  }),
  route({
    method: "get",
    path,
    summary: "List items with their estimates, in the order they came",
    access: "read",
    query: pageQuerySchema.extend({ traces: z.enum(["true", "false"]).default("false") }),
    reply: itemPageSchema,
    handle: ({ env, bank, query }) =>
      bankPart(env, bank.uid, "browser").page(parseInt(query.cursor || "0"), query.limit, query.traces === "true"),
  }),
  route({
    method: "get",
    path: `${path}/{id}`,
    summary: "One item",
    access: "read",
    reply: itemViewSchema,
    handle: ({ env, bank, params }) => bankPart(env, bank.uid, "browser").item(params.id),
  }),
  route({
    method: "patch",
    path: `${path}/{id}`,
    summary: "Change an item. A field that is null is removed",
    access: "write",
    body: z.looseObject({}),
    documentedBody: itemPatchSchema,
    reply: itemViewSchema,
    handle: ({ env, bank, params, body }) => bankPart(env, bank.uid, "editor").patch(params.id, readPatch(body)),
  }),
  route({
    method: "delete",
    path: `${path}/{id}`,
    summary: "Retire an item. It keeps its estimate and is never served",
    access: "write",
    reply: itemViewSchema,
    handle: ({ env, bank, params }) => bankPart(env, bank.uid, "editor").patch(params.id, { retired: true }),
  }),
  route({
    method: "post",
    path: `${path}/{id}/remove`,
    summary: "Remove an item and all its responses, for good. Its id can then be used afresh",
    access: "write",
    act: "item.removed",
    handle: (call) => removeItem(call, call.params.id),
  }),
];
