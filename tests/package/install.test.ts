import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, test } from "vitest";
import { packagePath } from "../../src/cli/package-path.ts";
import { scratch } from "../support/cli.ts";
import { simulatedLog } from "../support/simulated-log.ts";
import { shell, started } from "./programs.ts";

const files = scratch();
const checkout = packagePath("");

const SOURCES = {
  "npm pack": async (folder: string) => {
    await shell(`npm pack --ignore-scripts --silent "${checkout}"`, folder);
    return "./itemwise-*.tgz";
  },
  "a git URL": async () =>
    `"git+${pathToFileURL(checkout).href}#${(await shell("git rev-parse HEAD", checkout)).trim()}"`,
};

const PROGRAM = `
import { readFileSync } from "node:fs";
import { Itemwise } from "itemwise/client";
const bank = new Itemwise({ url: process.argv[2], key: readFileSync(".itemwise/admin.key", "utf8").trim() }).bank("demo");
await bank.submit({ id: "new", stem: "What is 6 × 7?", answer: "42", traces: [{ text: "Six sevens. So the answer is 42." }] });
while ((await bank.item("new")).prior.source !== "predictor") await new Promise((resolve) => setTimeout(resolve, 200));
console.log((await bank.next({ learner: "me" })).items.length);`;

const LIBRARY = `
import { createBank, restoreBank } from "itemwise/core";
const bank = createBank();
bank.submit([{ id: "q1" }]);
console.log(restoreBank(bank.snapshot()).next({ learner: "me" }).items[0].id);`;

const TYPED = `
import { Itemwise } from "itemwise/client";
import { createBank } from "itemwise/core";
export const done: boolean = createBank({ target_success: 0.7 }).next({ learner: "u" }).done;
const bank = new Itemwise({ url: "", key: "" }).bank("b");
export const mean: number = (await bank.item("q")).difficulty.mean;
// @ts-expect-error There is no such mode.
await bank.configure({ mode: "quiz" });`;

test.each(Object.entries(SOURCES))(
  "installed from %s, the commands, the Workers, the client and the library run",
  { timeout: 600_000 },
  async (name, source) => {
    const folder = files.path(name);
    mkdirSync(folder);
    const write = (file: string, text: string) => writeFileSync(join(folder, file), text);
    write("package.json", '{"type": "module"}');
    await shell(`npm install --loglevel=error ${await source(folder)}`, folder);

    write(
      "log.jsonl",
      simulatedLog(200, 6)
        .responses.map((response) => JSON.stringify(response))
        .join("\n"),
    );
    expect(JSON.parse(await shell("npx --no itemwise calibrate log.jsonl --json", folder))).toMatchObject({
      responses: 1200,
      converged: true,
    });
    write(
      "items.jsonl",
      JSON.stringify({ id: "q", stem: "What is 2 + 2?", traces: [{ text: "Add them. So the answer is 4." }] }),
    );
    const { items } = JSON.parse(await shell("npx --no itemwise predict items.jsonl --json", folder));
    expect(items[0].prediction.mean).toBeLessThan(1);

    const [url] = /http:\/\/[\d.:]+/.exec(await started("npx --no itemwise demo --port 0", folder, /Dashboard: /))!;
    expect(await (await fetch(url)).text()).toContain("Itemwise");
    write("program.js", PROGRAM);
    expect(await shell(`node program.js ${url}`, folder)).toBe("1\n");
    write("library.js", LIBRARY);
    expect(await shell("node library.js", folder)).toBe("q1\n");
    expect(await shell("node node_modules/itemwise/examples/library/node.js", folder)).toContain(
      "2 times table: mastered",
    );
    write("typed.ts", TYPED);
    await shell(
      `"${packagePath("node_modules/.bin/tsc")}" --noEmit --strict --skipLibCheck --module nodenext typed.ts`,
      folder,
    );
  },
);
