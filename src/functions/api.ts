import { Hono } from "hono";
import manifest from "../../package.json" with { type: "json" };
import { requireAdminKey } from "./http/caller.ts";
import { dashboardFile } from "./http/dashboard.ts";
import { mount, type App } from "./http/mount.ts";
import { openApiDocument } from "./http/openapi.ts";
import { problemReply } from "./http/problem-reply.ts";
import { RequestLog } from "./http/request-log.ts";
import { Problem } from "../api/problem.ts";
import { ROUTES } from "./routes/all.ts";
import { xapiVersion } from "./routes/standards.ts";

export { Bank } from "./bank/bank.ts";
export { Directory } from "./directory.ts";
export { Scorer } from "./scoring/scorer.ts";
export { Shard } from "./shard/shard.ts";
export { Webhook } from "./webhooks/webhook.ts";

const app: App = new Hono();
app.get("/health", (context) => {
  requireAdminKey(context.env);
  return context.json({ ok: true, version: manifest.version });
});
app.on("GET", ["/", "/assets/:name"], dashboardFile);
app.get("/openapi.json", (context) => context.json(openApiDocument(ROUTES)));
app.use("/v1/banks/:bank/xapi/*", xapiVersion);
mount(app, ROUTES);
app.notFound((context) =>
  new RequestLog(context, "other").end(
    problemReply(new Problem(404, "There is no such route. /openapi.json lists them.")),
  ),
);
app.onError((error) => problemReply(error));

export default app;
