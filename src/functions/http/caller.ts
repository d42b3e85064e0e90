import { sha256 } from "hono/utils/crypto";
import type { KeyInfo } from "../../api/admin.ts";
import type { BankEntry } from "../directory.ts";
import type { Env } from "../env.ts";
import { Problem } from "../../api/problem.ts";
import { admitsAdmin, refuseGuess } from "./guesses.ts";
import type { Lookups } from "./leases.ts";
import { ADMIN, readToken, TOKEN_PREFIX, type TokenClaims } from "./token.ts";

export type Caller = { scope: "admin" } | KeyInfo | ({ scope: "learner" } & TokenClaims);

const BANK_KEY = /^iw_(read|write)_[0-9a-f]{48}$/;
const encoder = new TextEncoder();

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

/** The id of the caller's key, or of the key that made their token. */
export function keyIdOf(caller: Caller): string | undefined {
  return caller.scope === "admin" ? ADMIN : caller.scope === "learner" ? caller.key : caller.id;
}

/** Who is calling, by their Authorization header, and the one bank that their key or token is for. */
export async function identify(request: Request, lookups: Lookups): Promise<{ caller: Caller; own?: BankEntry }> {
  const adminKey = requireAdminKey(lookups.env);
  const given = keyIn(request.headers.get("authorization") ?? "");
  if (!given) throw new Problem(401, "There is no key. Send the header `Authorization: Bearer KEY`.");
  if (sameSecret(given, adminKey) && admitsAdmin(request)) return { caller: { scope: "admin" } };
  if (given.startsWith(TOKEN_PREFIX)) {
    const { claims, bank } = await readToken(given, lookups);
    return { caller: { ...claims, scope: "learner" }, own: bank };
  }
  const { key, bank } = BANK_KEY.test(given) ? await lookups.key(given, keyHash) : {};
  if (!key) throw refuseGuess(request, given);
  return { caller: key, own: bank };
}
