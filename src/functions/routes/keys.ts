import * as z from "zod";
import { keyInfoSchema, keyRequestSchema, newKeySchema, tokenRequestSchema, tokenSchema } from "../../api/keys.ts";
import { keyHash } from "../http/caller.ts";
import { keyLeases } from "../http/leases.ts";
import { route } from "../http/route.ts";
import { signToken } from "../http/token.ts";
import { directoryOf } from "../objects.ts";
import { Problem } from "../problem.ts";
import { randomSecret } from "../random-secret.ts";

export const keyRoutes = [
  route({
    method: "post",
    path: "/v1/keys",
    summary: "Make a server's key for one bank",
    access: "admin",
    body: keyRequestSchema,
    reply: newKeySchema,
    async handle({ env, body }) {
      const key = `iw_${body.scope}_${randomSecret()}`;
      const info = { id: crypto.randomUUID(), ...body, created_at: new Date().toISOString() };
      await directoryOf(env).addKey(await keyHash(key), info);
      return { ...info, key };
    },
  }),
  route({
    method: "get",
    path: "/v1/keys",
    summary: "List keys",
    access: "admin",
    reply: z.object({ keys: z.array(keyInfoSchema) }),
    handle: async ({ env }) => ({ keys: await directoryOf(env).keys() }),
  }),
  route({
    method: "delete",
    path: "/v1/keys/{id}",
    summary: "Revoke a key. It stops working within half a second",
    access: "admin",
    async handle({ env, params }) {
      if (!(await directoryOf(env).revokeKey(params.id)))
        throw new Problem(404, "There is no key with this id. GET /v1/keys lists them.");
      keyLeases.clear();
    },
  }),
  route({
    method: "post",
    path: "/v1/banks/{bank}/tokens",
    summary: "Make an expiring token for one learner's browser",
    access: "write",
    body: tokenRequestSchema,
    reply: tokenSchema,
    async handle({ bank, body: { learner, session, expires_in } }) {
      const exp = Math.ceil(Date.now() / 1000) + expires_in;
      return {
        token: await signToken({ bank: bank.name, learner, session, exp }, bank),
        expires_at: new Date(exp * 1000).toISOString(),
      };
    },
  }),
];
