import * as z from "zod";
import { importQuerySchema } from "../../api/imports.ts";
import { itemPageSchema, itemPatchSchema, itemsSavedSchema, itemViewSchema } from "../../api/items.ts";
import { pageQuerySchema } from "../../api/page.ts";
import { itemSchema } from "../../records/item.ts";
import { batchSchema, oneOrMany } from "../http/batch.ts";
import { route } from "../http/route.ts";
import { noSuchField, validate } from "../../api/validate.ts";
import { bankOf } from "../objects.ts";
import { Problem } from "../../api/problem.ts";
import { removeItem } from "./correct.ts";

const path = "/v1/banks/{bank}/items";

const MOST_IGNORED = 20;

/** Fields that will not be stored. An item that was read back may be sent again with its estimates. */
function strayFields(item: object): string[] {
  const { shape } = "submitted" in item ? itemViewSchema : itemSchema;
  return Object.keys(item).filter((field) => !Object.hasOwn(shape, field));
}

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
      const items = body.map((item, index) => validate(itemSchema, item, body.length > 1 ? [index] : []));
      const ignored = [...new Set((body as object[]).flatMap(strayFields))].slice(0, MOST_IGNORED);
      return {
        ...(await bankOf(env, bank.uid).saveItems(items, query.import)),
        ignored: ignored.length > 0 ? ignored : undefined,
      };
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
    body: z.looseObject({}),
    documentedBody: itemPatchSchema,
    reply: itemViewSchema,
    handle({ env, bank, params, body }) {
      const [stray] = strayFields(body);
      if (stray !== undefined) throw new Problem(422, `${noSuchField(stray, Object.keys(itemPatchSchema.shape))}.`);
      return bankOf(env, bank.uid).patchItem(params.id, validate(itemPatchSchema, body));
    },
  }),
  route({
    method: "delete",
    path: `${path}/{id}`,
    summary: "Retire an item. It keeps its estimate and is never served",
    access: "write",
    reply: itemViewSchema,
    handle: ({ env, bank, params }) => bankOf(env, bank.uid).patchItem(params.id, { retired: true }),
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
