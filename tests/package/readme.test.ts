import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { packagePath } from "../../src/cli/package-path.ts";
import { scratch } from "../support/cli.ts";
import { shell, started } from "./programs.ts";

const files = scratch();

test("the README's commands work on a fresh clone", { timeout: 600_000 }, async () => {
  await shell(`git clone --quiet "${packagePath("")}" clone`, files.path(""));
  const clone = files.path("clone");
  const blocks = [...readFileSync(`${clone}/README.md`, "utf8").matchAll(/```sh\n(.*?)```/gs)].map(
    ([, block]) => block,
  );
  const [start, ...rest] = blocks.flatMap((block) => block.replaceAll("\\\n", "").trim().split("\n"));
  await started(start, clone, /Dashboard: /);

  const printed = [];
  // `npm test` is the suite beside this one.
  for (const command of rest.filter((command) => !command.startsWith("npm test")))
    printed.push(await shell(command, clone));
  expect(JSON.parse(printed[0])).toMatchObject({
    response: { score: 1 },
    items: [{ id: expect.any(String), stem: expect.any(String) }],
  });
});
