import type { Page } from "playwright-core";
import { beforeAll, expect, test } from "vitest";
import type { BankClient } from "../../src/client/index.ts";
import { signed } from "../../src/dashboard/figures.ts";
import { answeredBank } from "../support/answered-bank.ts";
import { ADMIN_KEY, numberedItems, settled, useServer } from "../support/server.ts";
import { EPISODES_WANTED, STEM, TRACE } from "../support/worked-trace.ts";
import { button, card, eventually, follow, textOf, tile, upload, useBrowser } from "./browser.ts";

const server = useServer();
const { open, visit } = useBrowser(server);
let bank: BankClient;
beforeAll(async () => {
  // The harder an item, the longer its stem, which gives a predictor something to learn.
  const fields = (index: number) => ({ stem: `Question ${index}. ${"Then halve it and add 3. ".repeat(index)}` });
  ({ bank } = await answeredBank(server, { items: 60, learners: 120, fields }));
});

const rows = (page: Page) => eventually(() => page.locator("table.items tbody small").allInnerTexts());

test("a wrong key is refused, a right one lasts over a reload, and signing out forgets it", async () => {
  const page = await open(server.url);
  await page.getByLabel("Key").fill("wrong");
  await page.keyboard.press("Enter");
  await textOf(page.getByRole("alert")).toContain("wrong");
  await page.getByLabel("Key").fill(ADMIN_KEY);
  await page.keyboard.press("Enter");
  await textOf(tile(page, "Items")).toBe("60");
  await page.reload();
  await button(page, "Sign out").click();
  await page.getByLabel("Key").waitFor();
  expect(await page.evaluate(() => JSON.stringify([sessionStorage, localStorage]))).not.toContain(ADMIN_KEY);
});

test("the overview shows the scale, the gaps and the flags, and follows responses as they come", async () => {
  const page = await visit({ bank: bank.name });
  await page.getByRole("img", { name: "120 learners by ability and 60 items by difficulty" }).waitFor();
  await page.getByLabel("Topic", { exact: true }).selectOption("basics");
  await textOf(card(page, "Where basics lacks items")).toMatch(/Difficulty \+[\d.]+ to \+[\d.]+/);
  await bank.respond({ id: "live", learner: "u0", item: "q0", answer: "A" });
  await textOf(tile(page, "Responses")).toBe("7,201");
  expect(Number(await tile(page, "Responses a second").innerText())).toBeGreaterThan(0);
  await card(page, "Items to look at")
    .getByRole("listitem")
    .filter({ hasText: "Check the key" })
    .getByRole("link")
    .click();
  await rows(page).toContain("q5 · basics");
  await rows(page).toHaveLength((await bank.search({ status: "mis_keyed" })).total);
});

test("the item table is searched, sorted, paged and opened by keyboard alone", async () => {
  const page = await visit({ bank: bank.name, page: "items" });
  const tabTo = async (name: string) => {
    const focused = () => page.evaluate(() => document.activeElement!.ariaLabel ?? document.activeElement!.textContent);
    for (let presses = 0; !(await focused())!.startsWith(name); presses++) {
      expect(presses).toBeLessThan(20);
      await page.keyboard.press("Tab");
    }
  };
  await rows(page).toHaveLength(50);
  await tabTo("Skip to the page");
  await page.keyboard.press("Enter");
  await tabTo("Next");
  await page.keyboard.press("Enter");
  await rows(page).toHaveLength(10);
  for (let presses = 0; presses < 4; presses++) await page.keyboard.press("Shift+Tab");
  await page.keyboard.type("QUESTION 9.");
  await rows(page).toHaveLength(6);
  await tabTo("Difficulty");
  await page.keyboard.press("Enter");
  await page.locator("[aria-sort=ascending]").waitFor();
  await page.keyboard.press("Enter");
  await rows(page).toEqual([59, 49, 39, 29, 19, 9].map((index) => expect.stringMatching(`^q${index} `)));
  await tabTo("Question 59");
  await page.keyboard.press("Enter");
  await textOf(page.locator("h1:focus")).toBe("q59");
  await page.goBack();
  await rows(page).toHaveLength(6);
});

test("the predictor's page plots predicted against measured", async () => {
  await eventually(async () => (await bank.scoring()).jobs.scored).toBe(60);
  const page = await visit({ bank: bank.name, page: "predictor" });
  await button(page, "Retrain now").click();
  await textOf(tile(page, "In use")).toBe("The bank's own");
  const skill = card(page, "On held-out items");
  await eventually(
    async () => (await skill.locator("circle").count()) - (await bank.predictor()).held_out!.points.length,
  ).toBe(0);
  expect(Number(await skill.locator(".value").first().innerText())).toBeGreaterThan(0.5);
});

test("an item shows its evidence, and a wrong key is put right from its flag", async () => {
  const page = await visit({ bank: bank.name, page: "item", item: "q5" });
  await textOf(tile(page, "Responses")).toBe("120");
  await page.getByRole("img", { name: /^Difficulty went from/ }).waitFor();
  await page.getByRole("img", { name: /% right, \d+% expected/ }).waitFor();
  await page.getByRole("img", { name: /^120 timed responses/ }).waitFor();
  const [chosen] = (await bank.item("q5")).choices;
  await textOf(page.locator(".options tbody tr").first()).toContain(`% ${chosen.count}`);
  await button(page, "Make A the key").click();
  await textOf(page.locator(".options .right")).toContain("Option A");
  await textOf(tile(page, "Difficulty")).toMatch(/^−/);
  await button(page, "Retire").click();
  await button(page, "Put in service").waitFor();
  expect(await bank.item("q5")).toMatchObject({ answer: "A", retired: true });
});

test("answering moves the visitor's ability and the item's difficulty", async () => {
  const own = await server.bank(
    {},
    numberedItems(2, () => ({ answer: "12" })),
  );
  const page = await visit({ bank: own.name, page: "answer" });
  await button(page, "Start").click();
  for (const number of [1, 2]) {
    await card(page, `Question ${number}`).locator("input:focus").waitFor();
    await page.keyboard.type("12\n");
  }
  await card(page, "Question 3").waitFor();
  await button(page, "Finish").click();
  await textOf(card(page, "That is all")).toContain("2 of 2 right");
  await settled(own);
  await textOf(card(page, "Your ability").locator(".figure")).toMatch(/^\+/);
  const { difficulty, responses } = await own.item("i0");
  expect([responses, difficulty.mean < 0]).toEqual([1, true]);
  await textOf(page.getByRole("row", { name: "i0" })).toMatch(
    new RegExp(`Right.*0\\.000.*${signed(difficulty.mean, 3)}`, "s"),
  );
});

test("a pasted item is scored, shows its trace by episode, and is not served until asked", async () => {
  const own = await server.bank();
  const page = await visit({ bank: own.name, page: "paste" });
  await page.getByLabel("Question").fill(`${STEM}\nA) 60\nB) 540`);
  await button(page, "Score it").click();
  await textOf(page.getByRole("alert")).toContain("no ANSWER line");
  await page.getByLabel("Question").fill(`${STEM}\nA) 60\nB) 540\nANSWER: A`);
  await page.getByLabel("Trace (optional)").fill(TRACE);
  await button(page, "Score it").click();
  await textOf(card(page, "Its difficulty")).toMatch(/Looks (easy|medium|hard)/);
  const runs = page.locator(".runs li:visible b");
  await eventually(() => runs.allInnerTexts()).toEqual(EPISODES_WANTED);
  const colours = await runs.evaluateAll((names) => names.map((name) => getComputedStyle(name).color));
  expect(new Set(colours).size).toBe(8);
  await button(page, "verify").click();
  await eventually(() => runs.allInnerTexts()).toEqual(["verify"]);
  expect((await own.next({ learner: "u" })).items).toEqual([]);
  await button(page, "Put in service").click();
  await page.getByRole("button", { name: "Retire", exact: true }).waitFor();
  expect((await own.next({ learner: "u" })).items).toHaveLength(1);
});

test("HTML in a bank's name, an id, a topic, a question, a trace or a file shows as text on every page", async () => {
  const html = (what: string) => `<img src=x onerror=alert(1)><i>${what}</i> &amp; #?/%`;
  const own = server.client().bank(html("bank"));
  const [id, stem, option, topic] = ["id", "stem", "option", "topic"].map(html);
  const options = [option, "No"].map((text, index) => ({ key: "AB"[index], text }));
  const traces = [{ model: html("model"), text: html("trace") }];
  await own.configure();
  await own.submit({
    id,
    stem,
    passage: html("passage"),
    options,
    answer: "A",
    topics: [topic],
    traces,
    label: "easy",
  });
  await own.respond({ id: "1", learner: "u", item: id, answer: "A", time_ms: 5000 });
  const page = await visit({ bank: own.name });
  const shows = async (...texts: string[]) => {
    for (const text of texts) await textOf(page.locator("main")).toContain(text);
    expect(await page.locator("i, img[src=x]").count()).toBe(0);
  };
  await shows(own.name, topic);
  await follow(page, topic);
  await shows(id, stem, topic);
  await follow(page, stem);
  await shows(id, stem, option, html("passage"), html("model"), "<i>trace</i>");
  await follow(page, "Answer items");
  await button(page, "Start").click();
  await shows(stem, option);
  await page.getByRole("radio").first().press("Space");
  await page.keyboard.press("Enter");
  await shows(id);
  await follow(page, "Score an item");
  await page.getByRole("textbox", { name: "Question" }).fill(`Is ${html("pasted")} safe?`);
  await button(page, "Score it").click();
  await textOf(card(page, "As it was read")).toContain(html("pasted"));
  await follow(page, "Import a file");
  await upload(page, "<i>file.csv", `learner,item,score,${html("column")}\nu,q,1,x\n`);
  await shows("<i>file.csv", html("column"));

  const predictor = await bank.predictor();
  predictor.held_out!.points = [{ ...predictor.held_out!.points[0], id }];
  await page.route("**/predictor", (route) => route.fulfill({ json: predictor }));
  await follow(page, "Predictor");
  await shows(id);
});

test("text stands out from its ground in light and in dark, and a phone needs no sideways scrolling", async () => {
  const page = await visit({ bank: bank.name });
  await card(page, "Topics").waitFor();
  const luminance = (selector: string, property: "color" | "backgroundColor") =>
    page
      .locator(selector)
      .first()
      .evaluate((element, name) => {
        const channels = getComputedStyle(element)[name].match(/\d+/g)!;
        return [0.2126, 0.7152, 0.0722].reduce(
          (sum, weight, at) => sum + weight * ((+channels[at] / 255 + 0.055) / 1.055) ** 2.4,
          0.05,
        );
      }, property);
  for (const theme of ["light", "dark"]) {
    await page.getByLabel("Theme").selectOption(theme);
    const ground = await luminance("body", "backgroundColor");
    expect(ground > 0.5).toBe(theme === "light");
    for (const selector of ["h1", ".heading p", "main a"])
      expect(Math.abs(Math.log((await luminance(selector, "color")) / ground))).toBeGreaterThan(Math.log(4.5));
  }
  await page.setViewportSize({ width: 375, height: 700 });
  await eventually(() => page.evaluate(() => document.documentElement.scrollWidth)).toBe(375);
});
