import { afterAll } from "vitest";
import { bundleWorker } from "../../scripts/bundle-worker.ts";
import { packagePath } from "../../src/cli/package-path.ts";
import { startWorkerd } from "../../src/cli/workerd/start.ts";
import { scratch } from "./cli.ts";

/** Serves onnx-worker.ts on bare workerd until this file's tests end, and gives a function that posts to it. */
export async function startOnnxWorker() {
  const files = scratch();
  const wrangler = files.write("wrangler.toml", 'name = "onnx"\ncompatibility_date = "2026-12-01"');
  const bundle = files.path("bundle");
  await bundleWorker(wrangler, bundle, packagePath("tests/support/onnx-worker.ts"));
  const workerd = await startWorkerd({ bundle, data: files.path("data"), host: "127.0.0.1", port: 0, variables: {} });
  afterAll(() => workerd.stop());
  return async (path: string, body: string | FormData): Promise<{ result: any; mebibytes: number }> =>
    (await fetch(workerd.url + path, { method: "POST", body })).json();
}
