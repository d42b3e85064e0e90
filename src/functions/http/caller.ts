import { sha256 } from "hono/utils/crypto";
import type { KeyInfo } from "../../api/keys.ts";
import type { BankEntry } from "../directory.ts";
import type { Env } from "../env.ts";
import { directoryOf } from "../objects.ts";
import { Problem } from "../problem.ts";
import { bankLeases, keyLeases } from "./leases.ts";
import { readToken, TOKEN_PREFIX, type TokenClaims } from "./token.ts";

export type Caller = { scope: "admin" } | KeyInfo | ({ scope: "learner" } & TokenClaims);

const encoder = new TextEncoder();

export function findBank(env: Env, name: string): Promise<BankEntry | undefined> {
  return bankLeases.get(name, () => directoryOf(env).bank(name));
}

export async function keyHash(key: string): Promise<string> {
  return (await sha256(key))!;
}

function sameSecret(given: string, secret: string): boolean {
  const [a, b] = [encoder.encode(given), encoder.encode(secret)];
  return a.length === b.length && crypto.subtle.timingSafeEqual(a, b);
}

/** The key in an Authorization header. With Basic, which xAPI forwarders use, it is the password. */
function keyIn(header: string): string | undefined {
  const [, scheme, credentials] = /^(bearer|basic) +(.+)$/i.exec(header) ?? [];
  if (scheme?.toLowerCase() !== "basic") return credentials;
  const pair = /^[A-Za-z0-9+/]*={0,2}$/.test(credentials) && credentials.length % 4 === 0 ? atob(credentials) : "";
  return pair.slice(pair.indexOf(":") + 1);
}

export function requireAdminKey({ ITEMWISE_API_KEY }: Env): string {
  if (ITEMWISE_API_KEY) return ITEMWISE_API_KEY;
  throw new Problem(503, "This Worker has no admin key. Set one with `wrangler secret put ITEMWISE_API_KEY`.");
}

/** Who is calling, by their Authorization header. */
export async function identify(env: Env, header = ""): Promise<Caller> {
  const adminKey = requireAdminKey(env);
  const key = keyIn(header);
  if (!key) throw new Problem(401, "There is no key. Send the header `Authorization: Bearer KEY`.");
  if (sameSecret(key, adminKey)) return { scope: "admin" };
  if (key.startsWith(TOKEN_PREFIX))
    return { scope: "learner", ...(await readToken(key, (name) => findBank(env, name))) };
  const known = await keyLeases.get(key, async () => directoryOf(env).key(await keyHash(key)));
  if (!known) throw new Problem(401, "This key is wrong or has been revoked.");
  return known;
}
