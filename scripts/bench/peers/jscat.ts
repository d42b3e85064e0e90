import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { packagePath } from "../../../src/cli/package-path.ts";

export interface Zeta {
  id: number;
  a: number;
  b: number;
  c: number;
  d: number;
}

interface Cat {
  theta: number;
  updateAbilityEstimate(zeta: Zeta | Zeta[], answer: number | number[]): void;
  findNextItem(items: Zeta[], selector: "MFI", deepCopy: boolean): { nextStimulus: Zeta; remainingStimuli: Zeta[] };
}

export type CatConstructor = new (options: { method: "EAP"; theta?: number }) => Cat;

/** Loads jsCAT, installing it under .cache/ on first use. */
export function loadJsCat(): CatConstructor {
  const folder = packagePath(".cache/jscat");
  if (!existsSync(join(folder, "node_modules/@bdelab/jscat"))) {
    mkdirSync(folder, { recursive: true });
    // jsCAT names a git fork of this optimiser. Only its maximum likelihood estimate, which is not run here, calls it.
    const manifest = { dependencies: { "@bdelab/jscat": "5.2.3" }, overrides: { "optimization-js": "1.5.0" } };
    writeFileSync(join(folder, "package.json"), JSON.stringify(manifest));
    execFileSync("npm", ["install", "--ignore-scripts", "--loglevel=error"], { cwd: folder, stdio: ["ignore", 2, 2] });
  }
  return (createRequire(join(folder, "package.json"))("@bdelab/jscat") as { Cat: CatConstructor }).Cat;
}
