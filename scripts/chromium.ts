import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { chromium, type Browser } from "playwright-core";

/** Starts the system's Chromium, headless. */
export function launchChromium(): Promise<Browser> {
  const paths = process.env.PATH!.split(delimiter).map((folder) => join(folder, "chromium"));
  const executablePath = paths.find(existsSync);
  if (!executablePath) throw new Error("There is no `chromium` on PATH. On Debian: apt-get install chromium");
  return chromium.launch({ executablePath });
}
