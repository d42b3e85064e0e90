import { hostname } from "node:os";
import { join, resolve } from "node:path";
import { hash53 } from "../records/hash.ts";
import { LIMITS } from "../records/limits.ts";
import { startBackgroundWorkers } from "./background-workers.ts";
import { findAdminKey, holdDataFolder, keyFile, makeAdminKey } from "./data-folder.ts";
import { packagePath } from "./package-path.ts";
import type { ServeOptions } from "./options.ts";
import { lowFileLimit } from "./workerd/process.ts";
import { startWorkerd } from "./workerd/start.ts";

export interface LocalServer {
  url: string;
  key: string;
  /** Aborts as soon as the server is asked to stop, or fails. */
  stopping: AbortSignal;
  ended: Promise<void>;
}

/** Starts the whole product on this machine, says where it is, and stops it cleanly on SIGINT or SIGTERM. */
export async function startLocalServer(options: ServeOptions, { dashboard = true } = {}): Promise<LocalServer> {
  const folder = resolve(options.data);
  const settings = Object.entries(process.env).filter(([name, value]) => name.startsWith("ITEMWISE_") && value);
  const variables = Object.fromEntries(settings) as Record<string, string>;
  const background = await startBackgroundWorkers(folder, variables);
  const release = await holdDataFolder(folder);
  process.once("exit", release);
  const key = findAdminKey(folder) ?? makeAdminKey(folder);
  const api = await startWorkerd({
    bundle: packagePath("dist/api"),
    data: join(folder, "objects"),
    host: options.host,
    port: options.port,
    variables: {
      ITEMWISE_MAX_ITEMS: String(LIMITS.itemsPerBank),
      ...variables,
      ITEMWISE_API_KEY: key,
      ITEMWISE_INFERENCE_SECRET: background.secret,
      ITEMWISE_OPEN_FILES: String(lowFileLimit() ?? ""),
      ITEMWISE_PLACE: hash53(`${hostname()} ${folder}`).toString(36),
    },
    local: background.bindings,
  });

  const stopping = new AbortController();
  for (const signal of ["SIGINT", "SIGTERM"]) process.once(signal, () => stopping.abort());
  stopping.signal.addEventListener("abort", () => void api.stop());
  const ended = api.ended.then(async () => {
    await background.stop();
    if (stopping.signal.aborted) return;
    console.error("workerd stopped unexpectedly. Every acknowledged response is on disk: start the server again.");
    process.exitCode = 1;
    stopping.abort();
  });

  const keySource = process.env.ITEMWISE_API_KEY ? "ITEMWISE_API_KEY" : keyFile(folder);
  console.log(
    options.json
      ? JSON.stringify({
          url: api.url,
          data: folder,
          key_source: keySource,
          workerd_pid: api.pid,
          workers: background.bindings,
        })
      : `Itemwise is serving at ${api.url}\nData: ${folder}\nAdmin key: in ${keySource}`,
  );
  if (dashboard && !options.json) console.log(`Dashboard: ${api.url}/`);
  return { url: api.url, key, stopping: stopping.signal, ended };
}
