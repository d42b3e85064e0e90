/** Puts MiniLM among the inference Worker's static assets. Wrangler runs this before it deploys that Worker. */
import { copyFile } from "node:fs/promises";
import { stageMiniLm } from "../src/cli/minilm-files.ts";

await stageMiniLm(".cache/inference-assets", copyFile);
