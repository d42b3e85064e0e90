import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import { Itemwise, type BankClient, type PredictorView } from "../../../src/client/index.ts";
import { KEY } from "./workers.ts";

/** Runs the built `itemwise serve`, with empty storage and no reasoner but the one in `variables`, for some work. */
export async function withServe<Result>(
  work: (client: Itemwise, url: string, workerdPid: number) => Promise<Result>,
  variables: Record<string, string> = {},
  checkout = ".",
): Promise<Result> {
  const data = await mkdtemp(join(tmpdir(), "itemwise-bench-"));
  const child = spawn(
    process.execPath,
    [join(checkout, "bin/itemwise.js"), "serve", "--port", "0", "--data", data, "--json"],
    {
      env: {
        ...process.env,
        ITEMWISE_API_KEY: KEY,
        ITEMWISE_REASONER_URL: "",
        ITEMWISE_REASONER_MODEL: "",
        ...variables,
      },
      stdio: ["ignore", "pipe", "inherit"],
    },
  );
  const ended = once(child, "close");
  try {
    const [line] = (await Promise.race([once(createInterface(child.stdout), "line"), ended])) as unknown[];
    if (typeof line !== "string") throw new Error("itemwise serve did not start. Run `npm run build` first.");
    const { url, workerd_pid: workerdPid } = JSON.parse(line) as { url: string; workerd_pid: number };
    return await work(new Itemwise({ url, key: KEY }), url, workerdPid);
  } finally {
    child.kill();
    await ended;
    await rm(data, { recursive: true });
  }
}

export async function allScored(bank: BankClient): Promise<void> {
  for (let jobs; ({ jobs } = await bank.scoring()), jobs.queued + jobs.solving > 0;) await sleep(250);
}

/** Returns once every response is in the estimates, and the bank has of its own accord finished training on them. */
export async function atRest(bank: BankClient): Promise<PredictorView> {
  while ((await bank.status()).pending > 0) await sleep(100);
  await allScored(bank);
  for (let view; ; await sleep(250)) if ((view = await bank.predictor()).state === "idle") return view;
}
