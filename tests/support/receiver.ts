import { once } from "node:events";
import { createServer, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { buffer } from "node:stream/consumers";
import { Webhook } from "standardwebhooks";
import { expect, onTestFinished } from "vitest";
import type { BankClient, EventType, WebhookEvent } from "../../src/client/index.ts";

/** Long enough for a low-priority process on a busy machine. */
export const PATIENCE = { timeout: 100_000, interval: 50 };

/** A webhook receiver on loopback. It closes when the test ends. */
export async function receiver(bank: BankClient, events?: EventType[]) {
  const requests: { body: Buffer; headers: Record<string, string> }[] = [];
  const server = createServer((request, response) => {
    void buffer(request).then((body) => {
      requests.push({ body, headers: request.headers as Record<string, string> });
      self.reply(response);
    });
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const { port } = server.address() as AddressInfo;
  const down = () => server.close().closeAllConnections();
  onTestFinished(down);
  const url = `http://127.0.0.1:${port}/hook`;
  const { id, secret } = await bank.webhooks.add({ url, events });
  const self = {
    id,
    secret,
    url,
    requests,
    reply: (response: ServerResponse): unknown => response.end(),
    down,
    up: () => once(server.listen(port, "127.0.0.1"), "listening"),
    /** All that came, each checked by the Standard Webhooks library. */
    events: (type?: EventType) =>
      requests
        .map(({ body, headers }) => new Webhook(self.secret).verify(body, headers) as WebhookEvent)
        .filter((event) => event.type === (type ?? event.type)),
    /** The first event of this type about this item, once it has come. */
    async event(type: EventType, item: string) {
      const find = () => self.events(type).find(({ data }) => data.id === item);
      await expect.poll(find, PATIENCE).toBeDefined();
      return find()!;
    },
  };
  return self;
}

/** Returns once no job is queued or being solved. */
export async function scored(bank: BankClient) {
  const open = async () => {
    const { queued, solving } = (await bank.scoring()).jobs;
    return queued + solving;
  };
  await expect.poll(open, PATIENCE).toBe(0);
}
