import { predictorSchema } from "../../coldstart/predictors/model.ts";
import { explanationSchema, predictorViewSchema } from "../../coldstart/views.ts";
import { bankScoringSchema, rescoredSchema, rescoreSchema } from "../../api/scoring.ts";
import { route } from "../http/route.ts";
import { scorerOf } from "../objects.ts";
import { callBank } from "../bank/cold-start/calls.ts";

const path = "/v1/banks/{bank}";

export const scoringRoutes = [
  route({
    method: "get",
    path: `${path}/scoring`,
    summary: "How the bank's scoring jobs stand, and the tokens that they have spent",
    access: "read",
    reply: bankScoringSchema,
    handle: ({ env, bank }) => scorerOf(env, bank.uid).progress(),
  }),
  route({
    method: "post",
    path: `${path}/scoring`,
    summary: "Score items again: those that failed, those named, or all. No trace is paid for twice",
    access: "write",
    body: rescoreSchema,
    reply: rescoredSchema,
    handle: async ({ env, bank, body }) => ({ queued: await callBank(env, bank.uid, "requeue", body.items) }),
  }),
  route({
    method: "get",
    path: `${path}/items/{id}/explanation`,
    summary: "What pushed an item's prior up or down, with its traces labelled by episode",
    access: "read",
    reply: explanationSchema,
    handle: async ({ env, bank, params }) =>
      new Response(await scorerOf(env, bank.uid).explain(params.id), {
        headers: { "content-type": "application/json" },
      }),
  }),
  route({
    method: "get",
    path: `${path}/predictor`,
    summary: "The predictor in use, and its skill",
    access: "read",
    reply: predictorViewSchema,
    handle: ({ env, bank }) => scorerOf(env, bank.uid).predictor(),
  }),
  route({
    method: "put",
    path: `${path}/predictor`,
    summary: "Upload a model from `itemwise train`, to be used until the bank's own beats it",
    access: "write",
    body: predictorSchema,
    reply: predictorViewSchema,
    handle: ({ env, bank, body }) => scorerOf(env, bank.uid).upload(JSON.stringify(body)),
  }),
  route({
    method: "delete",
    path: `${path}/predictor`,
    summary: "Remove the uploaded model",
    access: "write",
    reply: predictorViewSchema,
    handle: ({ env, bank }) => scorerOf(env, bank.uid).upload(null),
  }),
  route({
    method: "post",
    path: `${path}/predictor/retrain`,
    summary: "Start to retrain now. The bank also does so by itself",
    access: "write",
    reply: predictorViewSchema,
    handle: ({ env, bank }) => scorerOf(env, bank.uid).retrain(),
  }),
];
