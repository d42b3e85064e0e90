import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { mkdir, rename, rm, writeFile } from "node:fs/promises";
import { delimiter, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";
import { freePort } from "../../scripts/free-port.ts";
import { packagePath } from "../../src/cli/package-path.ts";
import { toGguf } from "./gguf.ts";

const MODEL = "SmolLM2-135M-Instruct";
const FILES = `HuggingFaceTB/${MODEL}/resolve/12fd25f77366fa6b3b4b768ec3050bf629380bac`;
const START_MS = 120_000;
const run = promisify(execFile);

const folderWith = (program: string, ...extra: string[]) =>
  [...(process.env.PATH ?? "").split(delimiter), ...extra].find((folder) => existsSync(join(folder, program)));

/** The folder of llama.cpp's programs: from PATH, or else installed from conda-forge under .cache/. */
async function programs() {
  const prefix = packagePath(".cache/llama");
  const found = folderWith("llama-server", join(prefix, "bin"));
  if (found) return found;
  const installer = ["micromamba", "mamba", "conda"].find((program) => folderWith(program));
  if (!installer) throw new Error("These tests need llama-server on PATH, or micromamba or conda to install it.");
  await run(installer, ["create", "-yq", "-p", prefix, "--override-channels", "-c", "conda-forge", "llama.cpp=*=cpu*"]);
  return join(prefix, "bin");
}

async function download(file: string) {
  const response = await fetch(`${process.env.HF_ENDPOINT || "https://huggingface.co"}/${FILES}/${file}`);
  if (!response.ok) throw new Error(`${response.url} answered ${response.status}.`);
  return response;
}

/** The publisher's weights, as an 8-bit GGUF file under .cache/. */
async function modelFile(folder: Promise<string>) {
  const path = packagePath(`.cache/${MODEL}.gguf`);
  if (existsSync(path)) return path;
  const [weights, config, tokenizer, tokenizerConfig] = await Promise.all([
    download("model.safetensors").then((response) => response.arrayBuffer()),
    ...["config", "tokenizer", "tokenizer_config"].map(async (name) => (await download(`${name}.json`)).json()),
  ]);
  const [full, small] = ["full", "small"].map((size) => `${path}.${process.pid}.${size}`);
  await mkdir(packagePath(".cache"), { recursive: true });
  await writeFile(full, toGguf(Buffer.from(weights), config, tokenizer, tokenizerConfig));
  await run(join(await folder, "llama-quantize"), [full, small, "Q8_0"]);
  await Promise.all([rename(small, path), rm(full)]);
  return path;
}

/** A real llama.cpp server on loopback, with a small chat model. `env` points Itemwise at it. */
export async function startLlama() {
  const installing = programs();
  const [folder, model] = await Promise.all([installing, modelFile(installing)]);
  const port = await freePort();
  const key = "llama-test-key";
  const settings = { host: "127.0.0.1", port, model, alias: MODEL, "api-key": key, "ctx-size": 4096, parallel: 2 };
  // One thread: several spin on each other when the cores are busy. The model may ramble, so its replies are capped.
  const tuning = { threads: 1, temp: 0, "repeat-penalty": 1.1, predict: 200 };
  const flags = Object.entries({ ...settings, ...tuning }).flatMap(([name, value]) => [`--${name}`, String(value)]);
  const child = spawn(join(folder, "llama-server"), flags, { stdio: ["ignore", "ignore", "pipe"] });
  const ended = once(child, "close");
  const kill = () => child.kill("SIGKILL");
  process.once("exit", kill);
  let log = "";
  child.stderr.on("data", (chunk) => (log = (log + chunk).slice(-4000)));

  const url = `http://127.0.0.1:${port}/v1`;
  const healthy = () =>
    fetch(`${url}/health`).then(
      ({ ok }) => ok,
      () => false,
    );
  for (const deadline = Date.now() + START_MS; !(await healthy()); await sleep(100)) {
    if (child.exitCode === null && child.signalCode === null && Date.now() < deadline) continue;
    kill();
    throw new Error(`llama-server did not start:\n${log}`);
  }
  return {
    url,
    key,
    model: MODEL,
    env: { ITEMWISE_REASONER_URL: url, ITEMWISE_REASONER_MODEL: MODEL, ITEMWISE_REASONER_KEY: key },
    async stop() {
      process.off("exit", kill);
      kill();
      await ended;
    },
  };
}
