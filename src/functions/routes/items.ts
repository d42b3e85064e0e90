import * as z from "zod";
import { itemPageSchema, itemPatchSchema, itemsSavedSchema, itemViewSchema } from "../../formats/api/items.ts";
import { pageQuerySchema } from "../../formats/api/page.ts";
import { itemSchema } from "../../formats/item.ts";
import { batchSchema, oneOrMany } from "../http/batch.ts";
import { route } from "../http/route.ts";
import { validate } from "../http/validate.ts";
import { bankOf } from "../objects.ts";

const path = "/v1/banks/{bank}/items";

export const itemRoutes = [
  route({
    method: "post",
    path,
    summary: "Create or update items, all or none. Fields that are left out are kept",
    access: "write",
    body: batchSchema,
    documentedBody: oneOrMany(itemSchema),
    reply: itemsSavedSchema,
    handle: ({ env, bank, body }) =>
      bankOf(env, bank.uid).saveItems(
        body.map((item, index) => validate(itemSchema, item, body.length > 1 ? [index] : [])),
      ),
  }),
  route({
    method: "get",
    path,
    summary: "List items with their estimates, in the order they came",
    access: "read",
    query: pageQuerySchema.extend({ traces: z.enum(["true", "false"]).default("false") }),
    reply: itemPageSchema,
    handle: ({ env, bank, query }) =>
      bankOf(env, bank.uid).items(parseInt(query.cursor || "0"), query.limit, query.traces === "true"),
  }),
  route({
    method: "get",
    path: `${path}/{id}`,
    summary: "One item",
    access: "read",
    reply: itemViewSchema,
    handle: ({ env, bank, params }) => bankOf(env, bank.uid).item(params.id),
  }),
  route({
    method: "patch",
    path: `${path}/{id}`,
    summary: "Change an item. A field that is null is removed",
    access: "write",
    body: itemPatchSchema,
    reply: itemViewSchema,
    handle: ({ env, bank, params, body }) => bankOf(env, bank.uid).patchItem(params.id, body),
  }),
  route({
    method: "delete",
    path: `${path}/{id}`,
    summary: "Retire an item. It keeps its estimate and is never served",
    access: "write",
    reply: itemViewSchema,
    handle: ({ env, bank, params }) => bankOf(env, bank.uid).patchItem(params.id, { retired: true }),
  }),
];
