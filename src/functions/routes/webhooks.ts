import * as z from "zod";
import { pageQuerySchema } from "../../api/page.ts";
import { rescoredSchema } from "../../api/scoring.ts";
import {
  deliveryPageSchema,
  deliveryStateSchema,
  newWebhookSchema,
  redeliverySchema,
  rotationSchema,
  webhookSchema,
  webhookSecretSchema,
  webhookViewSchema,
} from "../../api/webhooks.ts";
import { route, type Call } from "../http/route.ts";
import { webhookOf } from "../objects.ts";
import { callBank } from "../bank/cold-start/calls.ts";
import { noWebhook } from "../webhooks/webhook.ts";

const path = "/v1/banks/{bank}/webhooks";

/** The id of the webhook that the path names, so that no object is made for one that does not exist. */
async function named({ env, bank, params, requestLog }: Call<unknown, unknown>): Promise<string> {
  const webhooks = await callBank(env, bank.uid, "webhooks");
  if (!webhooks.some(({ id }) => id === params.id)) throw noWebhook();
  return (requestLog.target = params.id);
}

export const webhookRoutes = [
  route({
    method: "post",
    path,
    summary: "Register a receiver of signed events",
    access: "admin",
    act: "webhook.added",
    body: newWebhookSchema,
    reply: webhookSchema.extend(webhookSecretSchema.shape),
    async handle({ env, bank, body, requestLog }) {
      const webhook = await callBank(env, bank.uid, "addWebhook", body);
      requestLog.target = webhook.id;
      return { ...webhook, secret: await webhookOf(env, bank.uid, webhook.id).open(webhook.url) };
    },
  }),
  route({
    method: "get",
    path,
    summary: "List the receivers, with counts of their deliveries",
    access: "admin",
    reply: z.object({ webhooks: z.array(webhookViewSchema) }),
    async handle({ env, bank }) {
      const listed = await callBank(env, bank.uid, "webhooks");
      const views = listed.map(async (one) => ({ ...one, ...(await webhookOf(env, bank.uid, one.id).status()) }));
      return { webhooks: await Promise.all(views) };
    },
  }),
  route({
    method: "delete",
    path: `${path}/{id}`,
    summary: "Delete a receiver, with its log and its undelivered events",
    access: "admin",
    act: "webhook.deleted",
    async handle(call) {
      const [{ env, bank }, id] = [call, await named(call)];
      await webhookOf(env, bank.uid, id).destroy();
      await callBank(env, bank.uid, "removeWebhook", id);
    },
  }),
  route({
    method: "post",
    path: `${path}/{id}/rotate`,
    summary: "Make a new secret. For a while, deliveries are signed with the old one too",
    access: "admin",
    act: "webhook.rotated",
    body: rotationSchema,
    reply: webhookSecretSchema,
    async handle(call) {
      const [{ env, bank, body }, id] = [call, await named(call)];
      return { id, secret: await webhookOf(env, bank.uid, id).rotate(1000 * body.overlap_seconds) };
    },
  }),
  route({
    method: "get",
    path: `${path}/{id}/deliveries`,
    summary: "The delivery log, newest first",
    access: "admin",
    query: pageQuerySchema.extend({ state: deliveryStateSchema.optional() }),
    reply: deliveryPageSchema,
    async handle(call) {
      const { env, bank, query } = call;
      const first = query.cursor ? parseInt(query.cursor) : Number.MAX_SAFE_INTEGER;
      return webhookOf(env, bank.uid, await named(call)).log(first, query.limit, query.state);
    },
  }),
  route({
    method: "post",
    path: `${path}/{id}/redeliver`,
    summary: "Send these deliveries again now, or all that are undelivered",
    access: "admin",
    body: redeliverySchema,
    reply: rescoredSchema,
    async handle(call) {
      const { env, bank, body } = call;
      return { queued: await webhookOf(env, bank.uid, await named(call)).redeliver(body.deliveries) };
    },
  }),
];
