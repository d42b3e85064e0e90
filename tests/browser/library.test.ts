import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { expect, onTestFinished, test } from "vitest";
import { launchChromium } from "../../scripts/chromium.ts";
import { packagePath } from "../../src/cli/package-path.ts";

const FILES = ["/examples/library/index.html", "/examples/library/tables.js", "/dist/core/index.js"];

test("the library's example tutors in a page with no server, and carries on after a reload", async () => {
  const contents = await Promise.all(FILES.map((file) => readFile(packagePath(file.slice(1)))));
  const files = createServer(({ url }, reply) => {
    const content = contents[FILES.indexOf(url!)];
    reply.writeHead(content ? 200 : 404, { "content-type": url!.endsWith(".js") ? "text/javascript" : "text/html" });
    reply.end(content);
  }).listen(0, "127.0.0.1");
  await once(files, "listening");
  const browser = await launchChromium();
  onTestFinished(async () => {
    await browser.close();
    files.close();
  });
  const page = await browser.newPage();
  const faults: string[] = [];
  page.on("pageerror", (error) => faults.push(error.message));
  await page.goto(`http://127.0.0.1:${(files.address() as AddressInfo).port}${FILES[0]}`);

  async function answer(slip = 0) {
    const [factor, table] = (await page.locator("#question").innerText()).split(" × ").map(Number);
    await page.getByRole("textbox").fill(String(factor * table + slip));
    await page.getByRole("button", { name: "Check" }).click();
    return page.getByRole("status").innerText();
  }

  expect(await answer(1)).toBe("Not quite.");
  // Enough for the bank to refit itself.
  for (let count = 0; count < 50; count++) expect(await answer(count % 2)).toBe(count % 2 ? "Not quite." : "Right.");
  const counts = async () => (await page.locator("pre").innerText()).match(/\d+(?= answered)/g)!.map(Number);
  const before = await counts();
  expect(before.reduce((total, count) => total + count)).toBe(51);
  await page.reload();
  expect(await counts()).toEqual(before);
  expect(await answer()).toBe("Right.");
  expect(faults).toEqual([]);
});
