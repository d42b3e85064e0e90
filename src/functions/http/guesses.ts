import { hash53 } from "../../records/hash.ts";
import { Cache } from "../cache.ts";
import { Problem, wrongKey } from "../../api/problem.ts";
import { Throttle } from "../throttle.ts";

const guesses = new Throttle(20, 10_000);
/** Hashes of an address and a key. A program that keeps sending one wrong key is not guessing. */
const tried = new Cache<number, true>();
/** Addresses that have shown the admin key. */
const trusted = new Cache<string, true>();

/**
 * Where a request came from: from Cloudflare's header, or under `serve` from its socket or the header of a proxy on
 * the same machine. An IPv6 /64 counts as one address.
 */
function addressOf({ cf, headers }: Request): string {
  const peer = (cf?.clientIp as string | undefined)?.replace(/^\[|\]?:\d+$/g, "");
  const proxied = peer === undefined ? headers.get("cf-connecting-ip") : LOOPBACK.test(peer) && lastHop(headers);
  const address = proxied || peer || "";
  return address.includes(".") ? address : address.split(":", 4).join(":");
}

const LOOPBACK = /^((::ffff:)?127\.|::1$)/;

function lastHop(headers: Headers): string | undefined {
  return headers.get("x-forwarded-for")?.split(",").at(-1)?.trim().slice(0, 64);
}

/**
 * Whether a request with the right admin key is let in. One from an address that has been guessing is not, unless that
 * address had the key before. Other keys need no such guard: a person may choose the admin key, but they are 192 random bits.
 */
export function admitsAdmin(request: Request): boolean {
  const address = addressOf(request);
  if (trusted.get(address)) return true;
  return guesses.wait(address) === 0 && trusted.set(address, true);
}

/** Counts a wrong key against the address that sent it, and gives the refusal. */
export function refuseGuess(request: Request, key: string): Problem {
  const address = addressOf(request);
  const guess = hash53(`${address} ${key}`);
  if (tried.get(guess)) return wrongKey();
  const seconds = guesses.wait(address);
  if (seconds > 0) return new Problem(429, "This address has sent too many wrong keys. Wait, and try again.", seconds);
  guesses.count(address);
  tried.set(guess, true);
  return wrongKey();
}
