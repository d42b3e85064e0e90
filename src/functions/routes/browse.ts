import {
  historySchema,
  overviewQuerySchema,
  overviewSchema,
  searchPageSchema,
  searchQuerySchema,
} from "../../api/browse.ts";
import { bankPart } from "../bank/parts.ts";
import { route } from "../http/route.ts";

const path = "/v1/banks/{bank}";

export const browseRoutes = [
  route({
    method: "get",
    path: `${path}/overview`,
    summary: "Items and learners on one scale, where items are lacking, and how many are flagged",
    access: "read",
    query: overviewQuerySchema,
    reply: overviewSchema,
    handle: ({ env, bank, query }) => bankPart(env, bank.uid, "browser").overview(query.topic),
  }),
  route({
    method: "get",
    path: `${path}/search`,
    summary: "Find and sort items",
    access: "read",
    query: searchQuerySchema,
    reply: searchPageSchema,
    handle: ({ env, bank, query }) => bankPart(env, bank.uid, "browser").search(query),
  }),
  route({
    method: "get",
    path: `${path}/items/{id}/history`,
    summary: "How an item's belief moved, its observed and expected success, and its times",
    access: "read",
    reply: historySchema,
    handle: ({ env, bank, params }) => bankPart(env, bank.uid, "browser").history(params.id),
  }),
];
