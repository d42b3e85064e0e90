import { fileURLToPath } from "node:url";

/** The path of a file shipped with the package. Both src/cli and dist/cli lie two folders below its root. */
export function packagePath(relative: string): string {
  return fileURLToPath(new URL(`../../${relative}`, import.meta.url));
}
