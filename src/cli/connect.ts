import { setTimeout as sleep } from "node:timers/promises";
import { Itemwise, ItemwiseError, type BankClient, type BankView } from "../client/index.ts";
import { InputError } from "../records/input-error.ts";
import { findAdminKey, keyFile } from "./data-folder.ts";
import type { ConnectOptions } from "./options.ts";

const POLL_MS = 100;

/** The server's address and key, as the options and the environment give them. */
export function credentials({ url, data }: ConnectOptions): { url: string; key: string } {
  if (!/^https?:\/\//.test(url) || !URL.canParse(url))
    throw new InputError(`--url is ${url}. Give an address such as http://127.0.0.1:8787.`);
  const key = findAdminKey(data);
  if (!key)
    throw new InputError(
      `There is no key in ITEMWISE_API_KEY or ${keyFile(data)}. Set the variable, or pass the server's --data folder.`,
    );
  return { url, key };
}

/** Does some work against the running server, and words the server's refusals for the command line. */
export async function connected<Result>(
  options: ConnectOptions,
  work: (client: Itemwise) => Promise<Result>,
): Promise<Result> {
  try {
    return await work(new Itemwise(credentials(options)));
  } catch (error) {
    if (!(error instanceof ItemwiseError)) throw error;
    if (error.status === 0)
      throw new InputError(`${error.message} Start it with \`itemwise serve\`, or pass its --url.`);
    throw new InputError(
      error.message.replace("Make it with PUT /v1/banks/{bank}.", "Check --bank, or make it with `itemwise import`."),
    );
  }
}

/** Reads a bank until `ready` holds. */
export async function statusWhen(bank: BankClient, ready: (status: BankView) => boolean): Promise<BankView> {
  for (; ; await sleep(POLL_MS)) {
    const status = await bank.status();
    if (ready(status)) return status;
  }
}
