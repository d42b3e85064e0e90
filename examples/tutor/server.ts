/**
 * A tutor's server. It alone holds a key, and gives each browser a token for one learner.
 *
 *   ITEMWISE_API_KEY=$(cat .itemwise/admin.key) npx tsx examples/tutor/server.ts [BANK] [PORT]
 */
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { fileURLToPath } from "node:url";
import { buildSync } from "esbuild";
import { Itemwise } from "itemwise/client";

const { ITEMWISE_URL: url = "http://127.0.0.1:8787", ITEMWISE_API_KEY: key } = process.env;
const [name = "course", port = "8788"] = process.argv.slice(2);
if (!key) throw new Error("Set ITEMWISE_API_KEY to a write key for the bank, or to the admin key.");
const bank = new Itemwise({ url, key }).bank(name);
const { cors_origins } = await bank.status();

const beside = (file: string): string => fileURLToPath(new URL(file, import.meta.url));
const page = readFileSync(beside("index.html"));
const [script] = buildSync({ entryPoints: [beside("page.ts")], bundle: true, format: "esm", write: false }).outputFiles;

async function answer(request: IncomingMessage, reply: ServerResponse): Promise<void> {
  if (request.url === "/page.js") reply.setHeader("content-type", "text/javascript").end(script.contents);
  else if (request.url === "/token" && request.method === "POST") {
    // A real tutor takes the learner from its own sign-in. Here a cookie that nobody can guess stands in for it.
    const learner = /\blearner=(guest-[\w-]{36})/.exec(request.headers.cookie ?? "")?.[1] ?? `guest-${randomUUID()}`;
    const { token } = await bank.token({ learner });
    reply.setHeader("set-cookie", `learner=${learner}; HttpOnly; SameSite=Strict`);
    reply.end(JSON.stringify({ url, bank: name, learner, token }));
  } else reply.setHeader("content-type", "text/html").end(page);
}

const server = createServer((request, reply) => {
  answer(request, reply).catch((error: Error) => reply.writeHead(502).end(error.message));
});
await once(server.listen(Number(port), "127.0.0.1"), "listening");

// The page calls Itemwise directly, so the bank must list its origin, under both of its names.
const origins = ["127.0.0.1", "localhost"].map((host) => `http://${host}:${(server.address() as AddressInfo).port}`);
await bank.configure({ cors_origins: [...new Set([...cors_origins, ...origins])] });
console.log(`The tutor is at ${origins[0]}`);
