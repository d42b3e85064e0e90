import type { BankClient } from "../../../src/client/index.ts";
import { KEY, type Deployment, type Served } from "../../kafka/deployment.ts";
import { poster } from "./load.ts";
import { Traffic } from "./traffic.ts";

const BATCH = 1000;
const LEARNERS = 2000;

export interface Stocked {
  server: Served;
  bank: BankClient;
  /** Sends this many new responses, a batch at a time. */
  respond: (events: number) => Promise<void>;
}

/** A new server, with one bank of this many items. */
export async function stocked(deployment: Deployment, items: number, viaKafka = true): Promise<Stocked> {
  const server = await deployment.serve(viaKafka);
  const [bank, traffic, post] = [server.client.bank("bench"), new Traffic(items, LEARNERS), poster(server.url, KEY)];
  await bank.configure();
  await traffic.stock(bank);
  const respond = async (events: number): Promise<void> => {
    for (let left = events; left > 0; left -= BATCH)
      await post("/v1/banks/bench/responses", traffic.batch(Math.min(BATCH, left)));
  };
  return { server, bank, respond };
}
