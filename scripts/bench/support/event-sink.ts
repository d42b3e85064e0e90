import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { buffer } from "node:stream/consumers";
import { verifyWebhook, type BankClient, type WebhookEvent } from "../../../src/client/index.ts";

/** Registers a receiver on loopback, and gives the list that its verified events are added to. */
export async function eventSink(bank: BankClient): Promise<WebhookEvent[]> {
  const events: WebhookEvent[] = [];
  const server = createServer((request, response) => {
    void buffer(request).then((body) => {
      events.push(verifyWebhook(secret, body, request.headers));
      response.end();
    });
  });
  await once(server.listen(0, "127.0.0.1").unref(), "listening");
  const { secret } = await bank.webhooks.add({ url: `http://127.0.0.1:${(server.address() as AddressInfo).port}` });
  return events;
}
