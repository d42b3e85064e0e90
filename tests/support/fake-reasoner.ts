import { once } from "node:events";
import { createServer, type IncomingHttpHeaders, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";
import { onTestFinished } from "vitest";

export type Script = (response: ServerResponse, body: any, count: number) => unknown;

export function sendJson(response: ServerResponse, body: unknown, status = 200, headers = {}) {
  response.writeHead(status, { "content-type": "application/json", ...headers }).end(JSON.stringify(body));
}

export function sendEvents(response: ServerResponse, ...events: unknown[]) {
  if (!response.headersSent) response.writeHead(200, { "content-type": "text/event-stream" });
  for (const event of events) response.write(`data: ${typeof event === "string" ? event : JSON.stringify(event)}\n\n`);
  return response;
}

export const delta = (fields: object, finish: string | null = null) => ({
  choices: [{ delta: fields, finish_reason: finish }],
});

/** A whole streamed reply that costs 100 tokens. */
export const solves: Script = (response) =>
  sendEvents(
    response,
    delta({ reasoning_content: "Let me add them. " }),
    delta({ reasoning_content: "2 + 2 = 4." }),
    delta({ content: "The answer is \\boxed{4}." }, "stop"),
    { choices: [], usage: { prompt_tokens: 40, completion_tokens: 60 } },
    "[DONE]",
  ).end();

/** An OpenAI-compatible server on loopback that misbehaves on request. By default it closes when the test ends. */
export async function fakeReasoner(script: Script = solves, atEnd: (close: () => void) => void = onTestFinished) {
  const requests: { path?: string; headers: IncomingHttpHeaders; body: any }[] = [];
  const server = createServer((request, response) => {
    void json(request).then((body) =>
      script(response, body, requests.push({ path: request.url, headers: request.headers, body })),
    );
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  atEnd(() => server.close().closeAllConnections());
  return { url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`, requests };
}
