import { createHash } from "node:crypto";
import { readFile } from "node:fs/promises";
import { diskCache } from "../disk-cache.ts";
import { packagePath } from "../package-path.ts";

export const THREAD_FILE = packagePath("dist/cli/predictor-thread.js");

interface Entry<Result> {
  get(): Promise<Result | undefined>;
  put(result: Result): Promise<void>;
}

export const digestOf = (value: unknown): string => createHash("sha256").update(JSON.stringify(value)).digest("hex");

/** The thread's bundle holds all the code of features and predictors, so this changes whenever a result might. */
async function buildDigest(): Promise<string> {
  const hash = createHash("sha256");
  for (const file of [THREAD_FILE, packagePath("models/labeller.onnx")]) hash.update(await readFile(file));
  return hash.digest("hex").slice(0, 12);
}

/** Results on disk, by all that they depend on. Where the cache cannot be read or written, only time is lost. */
export async function resultCache<Result>(name: string): Promise<(key: unknown) => Entry<Result>> {
  const files = diskCache(`results/${await buildDigest()}/${name}`);
  return (key) => {
    const file = `${digestOf(key)}.json`;
    return {
      get: () =>
        files
          .get(file)
          .then((content) => content && (JSON.parse(content.toString()) as Result))
          .catch(() => undefined),
      put: (result) => files.put(file, JSON.stringify(result)).catch(() => {}),
    };
  };
}
