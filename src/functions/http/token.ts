import { decode, sign, verify } from "hono/jwt";
import type { BankEntry } from "../directory.ts";
import type { Env } from "../env.ts";
import { wrongToken } from "../../api/problem.ts";
import type { Lookups } from "./leases.ts";

export const TOKEN_PREFIX = "iw_learner_";
/** Stands for the admin key where a key's id is wanted. */
export const ADMIN = "admin";

export type TokenClaims = {
  bank: string;
  learner: string;
  session?: string;
  /** When it expires, in seconds since 1970. */
  exp: number;
  /** The id of the key that made it, and when, in milliseconds since 1970. The tokens of 0.1.0 have neither. */
  key?: string;
  issued?: number;
};

/** The admin key's tokens are signed with it too, so that they end when it is changed. */
function secretFor(key: unknown, bank: BankEntry, env: Env): string {
  return key === ADMIN ? bank.secret + env.ITEMWISE_API_KEY : bank.secret;
}

export async function signToken(claims: TokenClaims, bank: BankEntry, env: Env): Promise<string> {
  return TOKEN_PREFIX + (await sign(claims, secretFor(claims.key, bank, env), "HS256"));
}

export async function readToken(token: string, lookups: Lookups): Promise<{ claims: TokenClaims; bank: BankEntry }> {
  const jwt = token.slice(TOKEN_PREFIX.length);
  const refuse = (): never => {
    throw wrongToken();
  };
  const { key, name } = await Promise.resolve()
    .then(() => decode(jwt).payload)
    .then(({ key, bank }) => ({ key, name: String(bank) }))
    .catch(refuse);
  const { bank = refuse() } = await (typeof key === "string" && key !== ADMIN
    ? lookups.keyWithId(key)
    : lookups.bank(name));
  return { claims: (await verify(jwt, secretFor(key, bank, lookups.env), "HS256").catch(refuse)) as TokenClaims, bank };
}
