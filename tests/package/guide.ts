/**
 * Reads a guide as the steps that its reader takes.
 *
 * - A block after "Save this as `NAME`:" is a file.
 * - An `sh` block is typed into the shell.
 * - A `text` block is what the commands before it print. A line with only "…" stands for any lines.
 * - After `<!-- varies -->`, its numbers may differ. After `<!-- varies: PATTERN -->`, so may whatever matches the pattern.
 */
import { readFileSync } from "node:fs";
import { expect } from "vitest";
import { packagePath } from "../../src/cli/package-path.ts";

interface Printed {
  text: string;
  varies?: RegExp;
}
export type Step = { file: string; content: string } | { commands: string; prints?: Printed };

const NUMBER = /-?\d+(?:\.\d+)?(?:e-\d+)?/g;

export function stepsOf(guide: string, folder = "docs/guides"): Step[] {
  const markdown = readFileSync(packagePath(`${folder}/${guide}.md`), "utf8");
  const steps: Step[] = [];
  for (const [, before, language, content] of markdown.matchAll(/(.*?)^```(\w+)\n(.*?)^```$/gms)) {
    const file = /Save\s+this\s+as\s+`(.+)`:\s*$/.exec(before)?.[1];
    const last = steps.at(-1);
    if (file) steps.push({ file, content });
    else if (language === "sh") steps.push({ commands: content.trim() });
    else if (language === "text" && last && "commands" in last) {
      const mark = /<!-- varies(?:: (.+))? -->\s*$/.exec(before);
      const varies = mark ? new RegExp(mark[1] ?? "", "gm") : undefined;
      last.prints = { text: content, varies };
    } else throw new Error(`${guide} has a block that is neither saved, run nor printed:\n${content}`);
  }
  return steps;
}

export function expectPrinted(output: string, { text, varies }: Printed) {
  const masked = (lines: string) => (varies ? lines.replace(varies, "").replace(NUMBER, "#") : lines);
  const pattern = masked(text)
    .replace(/[\\^$.*+?()[\]{}|]/g, "\\$&")
    .replace(/^…\n/gm, "(?:.*\n)*?");
  expect(masked(output)).toMatch(new RegExp(`^${pattern}$`));
}
