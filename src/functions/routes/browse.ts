import {
  historySchema,
  overviewQuerySchema,
  overviewSchema,
  searchPageSchema,
  searchQuerySchema,
} from "../../api/browse.ts";
import { route } from "../http/route.ts";
import { bankOf } from "../objects.ts";

const path = "/v1/banks/{bank}";

export const browseRoutes = [
  route({
    method: "get",
    path: `${path}/overview`,
    summary: "Items and learners on one scale, where items are lacking, and how many are flagged",
    access: "read",
    query: overviewQuerySchema,
    reply: overviewSchema,
    handle: ({ env, bank, query }) => bankOf(env, bank.uid).overview(query.topic),
  }),
  route({
    method: "get",
    path: `${path}/search`,
    summary: "Find and sort items",
    access: "read",
    query: searchQuerySchema,
    reply: searchPageSchema,
    handle: ({ env, bank, query }) => bankOf(env, bank.uid).search(query),
  }),
  route({
    method: "get",
    path: `${path}/items/{id}/history`,
    summary: "How an item's belief moved, its observed and expected success, and its times",
    access: "read",
    reply: historySchema,
    handle: ({ env, bank, params }) => bankOf(env, bank.uid).history(params.id),
  }),
];
