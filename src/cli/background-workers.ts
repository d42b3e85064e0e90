import { randomBytes } from "node:crypto";
import { join, resolve } from "node:path";
import { packagePath } from "./package-path.ts";
import type { LocalBinding } from "./workerd/config.ts";
import { onDemand } from "./workerd/on-demand.ts";
import { startWorkerd, type WorkerdOptions } from "./workerd/start.ts";

export interface BackgroundWorkers {
  /** What they must be called with. It is new at each start, and is never stored. */
  secret: string;
  bindings: Record<"INFERENCE" | "TRAINING", LocalBinding>;
  stop(): Promise<void>;
}

/**
 * The inference and training Workers, each in a low-priority process of its own. Neither runs, and MiniLM is not
 * fetched, until a bank has something for it to do. Call this before the working directory changes.
 */
export async function startBackgroundWorkers(
  folder: string,
  variables: Record<string, string>,
): Promise<BackgroundWorkers> {
  const reasoner = Object.fromEntries(
    Object.entries(variables).filter(([name]) => name.startsWith("ITEMWISE_REASONER_")),
  );
  // A mistake in these settings is refused now, and not with the first item.
  if (Object.keys(reasoner).length > 0)
    (await import("../inference/reasoner/configuration.ts")).configuredReasoner(reasoner);

  // The server works in its data folder, and looks for MiniLM only later.
  const { ITEMWISE_CACHE, ITEMWISE_EMBEDDER } = process.env;
  if (ITEMWISE_CACHE) process.env.ITEMWISE_CACHE = resolve(ITEMWISE_CACHE);
  if (ITEMWISE_EMBEDDER && ITEMWISE_EMBEDDER !== "off") {
    process.env.ITEMWISE_EMBEDDER = resolve(ITEMWISE_EMBEDDER);
    await (await import("./minilm-files.ts")).miniLmFiles();
  }

  const secret = randomBytes(24).toString("hex");
  const options = (name: string, own = {}): WorkerdOptions => ({
    bundle: packagePath(`dist/${name}`),
    data: join(folder, name),
    host: "127.0.0.1",
    port: 0,
    variables: { ...own, ITEMWISE_INFERENCE_SECRET: secret },
    background: true,
  });
  const inference = await onDemand(async () => {
    const models = join(folder, "inference", "minilm");
    await (await import("./minilm-files.ts")).stageMiniLm(models);
    return startWorkerd({ ...options("inference", reasoner), local: { MINILM: { folder: models } } });
  });
  const training = await onDemand(() => startWorkerd(options("training")));
  return {
    secret,
    bindings: { INFERENCE: { address: inference.address }, TRAINING: { address: training.address } },
    async stop() {
      await Promise.all([inference.stop(), training.stop()]);
    },
  };
}
