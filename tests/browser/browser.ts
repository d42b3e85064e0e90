import type { Browser, Locator, Page } from "playwright-core";
import { afterAll, afterEach, beforeAll, expect } from "vitest";
import { launchChromium } from "../../scripts/chromium.ts";
import { href, type Place } from "../../src/dashboard/place.ts";
import { ADMIN_KEY, type Server } from "../support/server.ts";

const WAIT_MS = 30_000;

/**
 * Chromium, for the length of this file's tests. Every test also fails if its page throws, breaks its security policy,
 * asks anything of another origin than those given, or puts the key in a request's address.
 */
export function useBrowser(server: Server) {
  let browser: Browser;
  const faults: string[] = [];
  beforeAll(async () => {
    browser = await launchChromium();
  });
  afterEach(async () => {
    for (const context of browser.contexts()) await context.close();
    expect(faults.splice(0)).toEqual([]);
  });
  afterAll(() => browser.close());

  async function open(address: string, origins = [server.url]) {
    const page = await (await browser.newContext()).newPage();
    page.setDefaultTimeout(WAIT_MS);
    page.on("pageerror", (error) => faults.push(error.message));
    await page.exposeFunction("reportFault", (fault: string) => faults.push(fault));
    await page.addInitScript(`addEventListener("securitypolicyviolation", (e) => reportFault(e.violatedDirective))`);
    page.on("request", (request) => {
      const { origin, pathname, search } = new URL(request.url());
      if (!origins.includes(origin) || (pathname + search).includes(ADMIN_KEY)) faults.push(request.url());
    });
    await page.goto(address);
    return page;
  }
  const visit = (place: Place, key = ADMIN_KEY) => open(`${server.url}/${href(place)}&key=${key}`);
  return { open, visit };
}

export const eventually = <Value>(read: () => Promise<Value>) => expect.poll(read, { timeout: WAIT_MS });
export const textOf = (locator: Locator) => eventually(() => locator.innerText());
export const card = (page: Page, name: string) => page.getByRole("region", { name, exact: true });
export const button = (page: Page, name: string | RegExp) => page.getByRole("button", { name });
export const tile = (page: Page, label: string) =>
  page.locator(".tile", { has: page.getByText(label, { exact: true }) }).locator(".value");
export const upload = (page: Page, name: string, content: string | Uint8Array) =>
  page.getByLabel("File", { exact: true }).setInputFiles({ name, mimeType: "", buffer: Buffer.from(content) });
export const CHOICES = ["A", "B", "C"].map((key) => ({ key, text: `Option ${key}` }));

/** Two clicks at one spot, the second once `between` has shown what the first did. */
export async function clickTwice(page: Page, target: Locator, between: Locator) {
  const { x, y, width, height } = (await target.boundingBox())!;
  await page.mouse.click(x + width / 2, y + height / 2);
  await between.waitFor();
  await page.mouse.down();
  await page.mouse.up();
}

/** Follows a link, and waits until the page has heard of it. Until then, a locator could match the page that is being left. */
export async function follow(page: Page, name: string) {
  await page.evaluate(`{
    window.left = location.href;
    window.moved = new Promise((done) => addEventListener("hashchange", () => setTimeout(done), { once: true }));
    void 0;
  }`);
  await page.getByRole("link", { name, exact: true }).first().click();
  await page.evaluate("location.href === window.left || window.moved");
}
