import { join } from "node:path";
import { bundleWorker } from "../../scripts/bundle-worker.ts";
import { packagePath } from "../../src/cli/package-path.ts";
import { startWorkerd, type Workerd } from "../../src/cli/workerd/start.ts";
import { ADMIN_KEY, Server } from "./server.ts";

/** Serves altered-worker.ts. */
export class AlteredServer extends Server {
  private workerd?: Workerd;

  override async start() {
    const bundle = join(this.data, "bundle");
    await bundleWorker(packagePath("wrangler.toml"), bundle, packagePath("tests/support/altered-worker.ts"));
    const variables = { ITEMWISE_API_KEY: ADMIN_KEY };
    this.workerd = await startWorkerd({
      bundle,
      data: join(this.data, "objects"),
      host: "127.0.0.1",
      port: 0,
      variables,
    });
    this.url = this.workerd.url;
    return this;
  }

  override async stop() {
    await this.workerd?.stop();
  }
}
