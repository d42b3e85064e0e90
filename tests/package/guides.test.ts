import { readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { packagePath } from "../../src/cli/package-path.ts";
import { scratch } from "../support/cli.ts";
import { expectPrinted, type Step, stepsOf } from "./guide.ts";
import { inTerminal, started } from "./programs.ts";

const files = scratch();
const project = files.path("my-project");

const ANSWERS = new Map(
  readFileSync(packagePath("examples/data/arithmetic.csv"), "utf8")
    .split("\n")
    .map((row) => row.split(","))
    .map(([, , question, answer]) => [`${question} `, answer]),
);

test("the guides work as written, from an installed package", { timeout: 600_000 }, async () => {
  symlinkSync(packagePath(""), files.path("itemwise"));
  const [install, ...serve] = stepsOf("set-up");
  const variables: Record<string, string> = {};

  async function follow(steps: Step[], folder = project) {
    for (const step of steps) {
      if ("file" in step) writeFileSync(join(folder, step.file), step.content);
      else if (step.commands === "npx itemwise serve") {
        // The guide's advice for a port that is taken.
        const output = await started(`${step.commands} --port 0`, folder, /Dashboard: /);
        [variables.ITEMWISE_URL] = /http:\/\/[\d.:]+/.exec(output)!;
        expectPrinted(output, step.prints!);
      } else {
        const output = await inTerminal(step.commands, folder, variables, ANSWERS);
        if (step.prints) expectPrinted(output, step.prints);
      }
    }
  }

  await follow([install], files.path(""));
  await follow(stepsOf("analyse-a-quiz"));
  expect(readFileSync(join(project, "report.html"), "utf8")).toContain("Check the key");
  await follow(stepsOf("library", "docs"));
  await follow([...serve, ...stepsOf("build-a-tutor"), ...stepsOf("run-a-test")]);
  expect(readFileSync(join(project, "results.csv"), "utf8")).toMatch(/^ada,spring,.*,pass,/m);
});
