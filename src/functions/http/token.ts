import { decode, sign, verify } from "hono/jwt";
import type { BankEntry } from "../directory.ts";
import { Problem } from "../problem.ts";

export const TOKEN_PREFIX = "iw_learner_";

export type TokenClaims = {
  bank: string;
  learner: string;
  session?: string;
  /** When it expires, in seconds since 1970. */
  exp: number;
};

export async function signToken(claims: TokenClaims, bank: BankEntry): Promise<string> {
  return TOKEN_PREFIX + (await sign(claims, bank.secret, "HS256"));
}

export async function readToken(
  token: string,
  findBank: (name: string) => Promise<BankEntry | undefined>,
): Promise<TokenClaims> {
  const jwt = token.slice(TOKEN_PREFIX.length);
  const refuse = (): never => {
    throw new Problem(401, "This learner token is wrong or has expired. Ask your server for a new one.");
  };
  const name = await Promise.resolve()
    .then(() => String(decode(jwt).payload.bank))
    .catch(refuse);
  const bank = (await findBank(name)) ?? refuse();
  return (await verify(jwt, bank.secret, "HS256").catch(refuse)) as TokenClaims;
}
