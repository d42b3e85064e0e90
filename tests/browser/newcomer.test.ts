import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createInterface } from "node:readline";
import { expect, onTestFinished, test } from "vitest";
import { BIN, scratch } from "../support/cli.ts";
import { ADMIN_KEY, all, numberedItems, useServer } from "../support/server.ts";
import { button, card, CHOICES, clickTwice, eventually, follow, textOf, tile, useBrowser } from "./browser.ts";

const server = useServer();
const { open } = useBrowser(server);
const folder = scratch();

/** Runs a program for the length of the test, and gives the address that it prints after `label`. */
async function addressFrom(label: string, args: string[], env: Record<string, string>) {
  const child = spawn(process.execPath, args, {
    env: { ...process.env, ...env },
    stdio: ["ignore", "pipe", "inherit"],
  });
  const closed = once(child, "exit");
  onTestFinished(async () => {
    child.kill();
    await closed;
  });
  for await (const line of createInterface(child.stdout)) if (line.startsWith(label)) return line.slice(label.length);
  throw new Error(`It ended without printing "${label}".`);
}

const demo = (data: string, key: string) =>
  addressFrom("Dashboard: ", [BIN, "demo", "--port", "0", "--data", folder.path(data)], { ITEMWISE_API_KEY: key });

test("the demo's address signs a newcomer in, and the key leaves the address bar", async () => {
  const address = await demo("fresh", "");
  const { origin } = new URL(address);
  const key = readFileSync(folder.path("fresh/admin.key"), "utf8").trim();
  const page = await open(address, [origin]);
  await textOf(tile(page, "Responses")).toMatch(/^[1-9]/);
  expect(page.url()).toBe(`${origin}/#bank=demo`);
  expect(await (await fetch(origin)).text()).not.toContain(key);
  await follow(page, "Items");
  await page.getByText("of 60 items").first().waitFor();
  await follow(page, "Predictor");
  await eventually(() => card(page, "Before any response").locator("circle").count()).toBeGreaterThan(30);
  await page.getByLabel("Bank").selectOption("course");
  await follow(page, "Learners");
  await page.locator("td.state-mastered").first().waitFor();
});

test("the demo never prints a key that the user set", async () => {
  expect(await demo("keyed", ADMIN_KEY)).toMatch(/\/#bank=demo$/);
});

test("the example tutor runs on a learner token, from another origin", async () => {
  const options = ["<i>4</i>", "5"].map((text, index) => ({ key: "AB"[index], text }));
  const bank = await server.bank(
    {},
    numberedItems(30, () => ({ passage: "<i>2 + 2</i>", options, answer: "A" })),
  );
  const args = ["--import", "tsx", "examples/tutor/server.ts", bank.name, "0"];
  const address = await addressFrom("The tutor is at ", args, server.env);
  const page = await open(address, [address, server.url]);
  await textOf(page.locator("legend")).toContain("<i>2 + 2</i>");
  await page.getByLabel("<i>4</i>").check();
  const [request] = await Promise.all([page.waitForRequest("**/next"), button(page, "Answer").click()]);
  expect(await request.headerValue("authorization")).toMatch(/^Bearer iw_learner_/);
  await textOf(page.locator("output")).toBe("Right!");
  await page.reload();
  await page.getByLabel("5").check();
  await page.keyboard.press("Enter");
  await textOf(page.locator("output")).toBe("Not quite.");
  await eventually(() => all(bank.learners())).toMatchObject([{ responses: 2 }]);
});

test("the example tutor takes a learner through a course, to its end", async () => {
  const items = numberedItems(10, () => ({ answer: "1", topics: ["sums"], parameters: { b: -1 } }));
  const bank = await server.bank({ policy: "mastery", mastery: { success: 0.7, confidence: 0.6 } }, items);
  const args = ["--import", "tsx", "examples/tutor/server.ts", bank.name, "0"];
  const address = await addressFrom("The tutor is at ", args, server.env);
  const page = await open(address, [address, server.url]);
  const input = page.getByLabel("Your answer");
  for (let done = false; !done;) {
    await expect.poll(() => input.inputValue()).toBe("");
    await input.fill("1");
    // An answer that came at once would count as a click.
    await page.evaluate("{ const later = performance.now() + 9000; performance.now = () => later; }");
    const replied = page.waitForResponse(
      (reply) => reply.request().method() === "POST" && reply.url().endsWith("/next"),
    );
    await page.keyboard.press("Enter");
    ({ done } = await (await replied).json());
  }
  await textOf(page.locator("output")).toMatch(/^Right! You have mastered sums. That is all for now. Come back on/);
  await textOf(page.getByRole("listitem")).toMatch(/sums\s+mastered/);
});

test("the example tutor copes with several right options, a double click, items with no key, and localhost", async () => {
  const keyed = numberedItems(3, () => ({ options: CHOICES, answer: "A,C" }));
  const bank = await server.bank({}, [...keyed, ...numberedItems(30, (index) => ({ id: `keyless${index}` }))]);
  const args = ["--import", "tsx", "examples/tutor/server.ts", bank.name, "0"];
  const address = (await addressFrom("The tutor is at ", args, server.env)).replace("127.0.0.1", "localhost");
  const page = await open(address, [address, server.url]);
  const output = page.locator("output");
  for (const name of ["Option A", "Option C"]) await page.getByRole("checkbox", { name }).check();
  await button(page, "Answer").dblclick();
  await textOf(output).toBe("Right!");
  await page.getByRole("checkbox", { name: "Option A" }).check();
  await clickTwice(page, button(page, "Answer"), page.getByText("Not quite."));

  await page.getByRole("checkbox", { name: "Option B" }).check();
  expect(await output.innerText()).toBe("Not quite.");
  for (const { id } of keyed) await bank.change(id, { answer: null });
  await button(page, "Answer").click();
  await textOf(output).toBe("That answer could not be marked. That is all for now.");
  expect((await bank.status()).responses).toBe(2);
});
