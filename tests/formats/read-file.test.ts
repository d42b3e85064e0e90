import { gzipSync } from "node:zlib";
import { Command } from "commander";
import { build } from "esbuild";
import { expect, test } from "vitest";
import { packagePath } from "../../src/cli/package-path.ts";
import { readItemFile, readResponseFile } from "../../src/cli/read-file.ts";
import { addReadOptions } from "../../src/cli/read-options.ts";
import { readResponses } from "../../src/formats/read.ts";
import { scratch } from "../support/cli.ts";

const folder = scratch();
const LOG = `learner,item,score\n${"u,q,1\n".repeat(100_000)}`;

async function count(path: string) {
  let responses = 0;
  for await (const batch of readResponseFile(path).batches) responses += batch.length;
  return responses;
}

test("a file is read whole, gzipped or not, whatever its name", async () => {
  expect(await count(folder.write("log.txt", LOG))).toBe(100_000);
  expect(await count(folder.write("log.csv", gzipSync(LOG)))).toBe(100_000);
});

test("a file that cannot be read, or holds the wrong kind of record, is named", async () => {
  await expect(count(folder.path("none.csv"))).rejects.toThrow("none.csv: there is no such file.");
  await expect(count(folder.path(""))).rejects.toThrow("is a folder");
  await expect(count(folder.write("cut.gz", gzipSync(LOG).subarray(0, 500)))).rejects.toThrow(
    "cut.gz: cannot be gunzipped",
  );
  await expect(count(folder.write("items.csv", "item,b\nq,0.5"))).rejects.toThrow(
    "holds items, but responses are needed",
  );
  await expect(readItemFile(folder.write("log.csv", LOG))).rejects.toThrow("holds responses, but items are needed");
});

test.each([
  ["learner,item,score\n", "u,q,1\n"],
  ["", '{"learner":"u","item":"q","score":1}\n'],
])("an endless log is streamed, and closed when its reader stops: %#", async (header, row) => {
  let [made, taken, closed] = [0, 0, false];
  async function* bytes() {
    try {
      for (yield Buffer.from(header); ; made += 1000) yield Buffer.from(row.repeat(1000));
    } finally {
      closed = true;
    }
  }
  for await (const batch of readResponses("log", { bytes: bytes(), gunzip: (packed) => packed }).batches)
    if ((taken += batch.length) > 50_000) break;
  expect(made - taken).toBeLessThan(5000);
  expect(closed).toBe(true);
});

test("flags become the reader's options", () => {
  const flags = ["--map", "learner=Name, first,item=Frage", "--map", "at=", "--ignore", "x", "--max-marks", "4"];
  expect(addReadOptions(new Command()).parse(flags, { from: "user" }).opts()).toEqual({
    map: { learner: "Name, first", item: "Frage", at: "" },
    ignore: ["x"],
    maxMarks: 4,
  });
});

test("the readers bundle for a browser, and a CSV of responses loads no library but the CSV parser", async () => {
  const entry = "src/formats/read.ts";
  const { metafile } = await build({
    absWorkingDir: packagePath(""),
    entryPoints: [entry],
    platform: "browser",
    bundle: true,
    write: false,
    metafile: true,
  });
  const loaded = new Set([entry]);
  for (const file of loaded)
    for (const { path, kind } of metafile.inputs[file]?.imports ?? [])
      if (kind === "import-statement") loaded.add(path);
  expect([...loaded].flatMap((path) => /node_modules\/([^/]+)/.exec(path)?.[1] ?? [])).toEqual(["papaparse"]);
});
