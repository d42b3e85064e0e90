import * as z from "zod";
import { keyInfoSchema, keyRequestSchema, newKeySchema, tokenRequestSchema, tokenSchema } from "../../api/admin.ts";
import { keyHash, keyIdOf } from "../http/caller.ts";
import { endLeases } from "../http/leases.ts";
import { route } from "../http/route.ts";
import { signToken } from "../http/token.ts";
import { bankOf, directoryOf } from "../objects.ts";
import { Problem } from "../../api/problem.ts";
import { randomSecret } from "../random-secret.ts";

export const keyRoutes = [
  route({
    method: "post",
    path: "/v1/keys",
    summary: "Make a server's key for one bank",
    access: "admin",
    act: "key.made",
    body: keyRequestSchema,
    reply: newKeySchema,
    async handle({ env, body, requestLog }) {
      const key = `iw_${body.scope}_${randomSecret()}`;
      const info = { id: crypto.randomUUID(), ...body, created_at: new Date().toISOString() };
      await directoryOf(env).addKey(await keyHash(key), info);
      [requestLog.bank, requestLog.target] = [info.bank, info.id];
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
    summary: "Revoke a key. It and its tokens stop working within half a second",
    access: "admin",
    act: "key.revoked",
    async handle({ env, params, requestLog }) {
      const { key, bank } = await directoryOf(env).grant("id", params.id);
      if (!key) throw new Problem(404, "There is no key with this id. GET /v1/keys lists them.");
      // The bank comes first, so that a call that fails halfway can be sent again.
      if (bank) await bankOf(env, bank.uid).revoke(key.id);
      await directoryOf(env).revokeKey(key.id);
      endLeases();
      [requestLog.bank, requestLog.target] = [key.bank, key.id];
    },
  }),
  route({
    method: "post",
    path: "/v1/banks/{bank}/tokens",
    summary: "Make an expiring token for one learner's browser",
    access: "write",
    body: tokenRequestSchema,
    reply: tokenSchema,
    async handle({ env, bank, caller, body: { learner, session, expires_in } }) {
      const exp = Math.ceil(Date.now() / 1000) + expires_in;
      return {
        token: await signToken(
          { bank: bank.name, learner, session, exp, key: keyIdOf(caller), issued: Date.now() },
          bank,
          env,
        ),
        expires_at: new Date(exp * 1000).toISOString(),
      };
    },
  }),
];
