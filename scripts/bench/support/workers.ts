import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { startWorkerd, type Workerd } from "../../../src/cli/workerd/start.ts";
import { LIMITS } from "../../../src/records/limits.ts";
import { bundleWorker } from "../../bundle-worker.ts";

export const KEY = "key-for-benchmarks";
/** As `itemwise serve` sets them. */
export const VARIABLES = { ITEMWISE_API_KEY: KEY, ITEMWISE_MAX_ITEMS: String(LIMITS.itemsPerBank) };

/** Runs a Worker on loopback with empty storage for the length of some work. `main` replaces the wrangler file's. */
export async function withWorker<Result>(
  wranglerFile: string,
  work: (worker: Workerd) => Promise<Result>,
  main?: string,
): Promise<Result> {
  const folder = await mkdtemp(join(tmpdir(), "itemwise-bench-"));
  const bundle = join(folder, "bundle");
  await bundleWorker(wranglerFile, bundle, main);
  const worker = await startWorkerd({
    bundle,
    data: join(folder, "data"),
    host: "127.0.0.1",
    port: 0,
    variables: VARIABLES,
    quiet: true,
  });
  try {
    return await work(worker);
  } finally {
    await worker.stop();
    await rm(folder, { recursive: true });
  }
}
