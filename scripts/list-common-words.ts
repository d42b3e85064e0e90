/** Writes models/common-words.json: the whole words of MiniLM's vocabulary, which lists them commonest first. */
import { readFile, writeFile } from "node:fs/promises";
import { miniLmFiles } from "../src/cli/minilm-files.ts";
import { packagePath } from "../src/cli/package-path.ts";

const files = await miniLmFiles();
if (!files) throw new Error("MiniLM's tokenizer is needed.");
const { vocab } = (JSON.parse(await readFile(files.tokenizer, "utf8")) as { model: { vocab: Record<string, number> } })
  .model;
const words = Object.keys(vocab)
  .filter((word) => /^[a-z]{3,}$/.test(word))
  .sort((a, b) => vocab[a] - vocab[b]);
const source = "The WordPiece vocabulary of BERT (Google, Apache-2.0), as shipped with all-MiniLM-L6-v2";
await writeFile(packagePath("models/common-words.json"), `${JSON.stringify({ source, words: words.join(" ") })}\n`);
console.log(`Wrote ${words.length} words.`);
