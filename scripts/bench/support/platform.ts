import { cp, mkdtemp, readFile, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { build } from "esbuild";
import { packagePath } from "../../../src/cli/package-path.ts";
import type { WorkerManifest } from "../../../src/cli/workerd/config.ts";
import { Itemwise } from "../../../src/client/index.ts";
import { startMetered, type MeteredWorker } from "./metered-worker.ts";
import { KEY, VARIABLES } from "./workers.ts";
import { ISOLATE_HEADER, type Meter, type Orders } from "./platform-orders.ts";

export interface PlatformOptions {
  /** A built checkout. By default, this one. */
  checkout?: string;
  /** With one, every object shares it. With more, the shards take turns, and the other objects are in the first. */
  isolates?: number;
  variables?: Record<string, string>;
}

/** Writes a bundle of the API Worker inside workers/platform.ts, and gives its name. */
async function bundle(folder: string, { checkout = packagePath("."), isolates = 1 }: PlatformOptions): Promise<string> {
  await cp(join(checkout, "dist/api"), folder, { recursive: true });
  const manifest = JSON.parse(await readFile(join(folder, "manifest.json"), "utf8")) as WorkerManifest;
  const copies = Array.from({ length: isolates }, (_, index) => `isolate${index}`);
  for (const name of copies) {
    await cp(join(folder, "worker.js"), join(folder, `${name}.js`));
    manifest.modules.push({ name: `${name}.js`, type: "esModule" });
  }
  const contents = `
    ${copies.map((name) => `import * as ${name} from "./${name}.js";`).join("")}
    import { model } from "./platform.ts";
    const worker = model([${copies.join()}]);
    export const { ${manifest.objects.map(({ className }) => className).join()} } = worker;
    export default { fetch: worker.fetch };`;
  await build({
    stdin: { contents, resolveDir: packagePath("scripts/bench/workers") },
    outfile: join(folder, "worker.js"),
    bundle: true,
    format: "esm",
    external: ["cloudflare:*", "./isolate*"],
  });
  await writeFile(join(folder, "manifest.json"), JSON.stringify(manifest));
  return manifest.name;
}

/** The API Worker on loopback with empty storage, under the model of Cloudflare in workers/platform.ts. */
export class Platform {
  worker!: MeteredWorker;

  private constructor(
    private readonly folder: string,
    private readonly name: string,
    private readonly variables: Record<string, string> = {},
  ) {}

  static async during<Result>(
    options: PlatformOptions,
    work: (platform: Platform) => Promise<Result>,
  ): Promise<Result> {
    const folder = await mkdtemp(join(tmpdir(), "itemwise-platform-"));
    const platform = new Platform(folder, await bundle(join(folder, "bundle"), options), options.variables);
    await platform.restart();
    try {
      return await work(platform);
    } finally {
      await platform.worker.stop();
      await rm(folder, { recursive: true });
    }
  }

  get url(): string {
    return this.worker.url;
  }

  get data(): string {
    return join(this.folder, "data");
  }

  /** It keeps its port and its data. */
  async restart(): Promise<void> {
    const before = this.worker as MeteredWorker | undefined;
    await before?.stop();
    this.worker = await startMetered(this.name, {
      bundle: join(this.folder, "bundle"),
      data: this.data,
      host: "127.0.0.1",
      port: before ? Number(new URL(before.url).port) : 0,
      variables: { ...VARIABLES, ...this.variables },
      quiet: true,
    });
  }

  client(key = KEY, isolate = 0): Itemwise {
    const reach: typeof fetch = (url, init) =>
      fetch(url, {
        ...init,
        headers: { ...(init?.headers as Record<string, string>), [ISOLATE_HEADER]: String(isolate) },
      });
    return new Itemwise({ url: this.url, key, retries: 0, timeoutMs: 300_000, fetch: reach });
  }

  async order(orders: Orders = {}): Promise<Meter> {
    const reply = await fetch(`${this.url}/platform`, { method: "POST", body: JSON.stringify(orders) });
    return (await reply.json()) as Meter;
  }
}
