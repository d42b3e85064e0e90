import { expect, test } from "vitest";
import { all, numberedItems, settled, useServer } from "../support/server.ts";
import { button, card, CHOICES, clickTwice, eventually, follow, textOf, tile, useBrowser } from "./browser.ts";

const server = useServer();
const { visit } = useBrowser(server);

test("an item is edited, and each edit is undone in turn, also after a reload", async () => {
  const first = { id: "q", stem: "Wich is it?", options: CHOICES, answer: "Option B", topics: ["a, b"] };
  const bank = await server.bank({}, [first]);
  await bank.respond({ id: "1", learner: "u", item: "q", answer: "A" });
  const page = await visit({ bank: bank.name, page: "item", item: "q" });
  await button(page, "Edit").click();
  await page.getByRole("textbox", { name: "Question", exact: true }).fill("Which is it?");
  await page.getByRole("textbox", { name: "Option B" }).fill("Option Bee");
  await button(page, "Save").click();
  await textOf(page.locator(".options .right")).toContain("Option Bee");

  await button(page, "Edit").click();
  await page.getByLabel("A is right").check();
  await page.getByText("will be graded again").waitFor();
  await button(page, "Save").click();
  await textOf(page.locator(".options .right")).toContain("Option A");
  await settled(bank);
  expect((await bank.item("q")).difficulty.mean).toBeLessThan(0);

  await page.reload();
  await button(page, "Undo").click();
  await textOf(page.locator(".options .right")).toContain("Option Bee");
  await button(page, "Undo").click();
  await textOf(card(page, "Question")).toContain("Wich is it?");
  await settled(bank);
  const item = await bank.item("q");
  expect(item).toMatchObject({ ...first, responses: 1 });
  expect(item.difficulty.mean).toBeGreaterThan(0);
});

test("an edit that someone else has overtaken is no longer offered for undoing", async () => {
  const bank = await server.bank({}, [{ id: "q", stem: "Pi?", answer: "3" }]);
  const page = await visit({ bank: bank.name, page: "item", item: "q" });
  await button(page, "Edit").click();
  await page.getByLabel("Right answer").fill("3.14");
  await page.getByLabel("A number may be out by").pressSequentially("0.01");
  await button(page, "Save").click();
  await button(page, "Undo").waitFor();
  expect(await bank.item("q")).toMatchObject({ answer: "3.14", tolerance: 0.01 });
  await bank.change("q", { answer: "3.142" });
  await button(page, "Undo").waitFor({ state: "detached" });
});

test("a key that is none of the options is counted, and its flag is dismissed, brought back and mended", async () => {
  const bank = await server.bank({}, [{ id: "q", stem: "Which?", options: CHOICES, answer: "E" }]);
  const page = await visit({ bank: bank.name });
  await card(page, "Items to look at").getByRole("link", { name: "1 item" }).click();
  await follow(page, "Which?");
  await clickTwice(page, button(page, "Dismiss"), page.getByText("Dismissed: Check the key"));
  await button(page, "Show again").click();
  await button(page, "Set the key").click();
  await page.getByLabel("C is right").check();
  await button(page, "Save").click();
  await textOf(page.locator(".options .right")).toContain("Option C");
  expect(await bank.item("q")).toMatchObject({ answer: "C", flags: [] });
  await button(page, "Undo").click();
  await textOf(page.locator("main")).toContain("none of the item's options");
  await button(page, "Undo").click();
  await page.getByText("Dismissed: Check the key").waitFor();
});

test("two slow clicks on Retire leave the item retired", async () => {
  const bank = await server.bank({}, [{ id: "q" }]);
  const page = await visit({ bank: bank.name, page: "item", item: "q" });
  await clickTwice(page, button(page, "Retire"), button(page, "Put in service"));
  await page.reload();
  await button(page, "Put in service").waitFor();
  expect((await bank.item("q")).retired).toBe(true);
});

test("a pasted question is text, whatever it begins with, and scoring it again finds the same item", async () => {
  const bank = await server.bank();
  const page = await visit({ bank: bank.name, page: "paste" });
  const score = async (question: string) => {
    await page.getByLabel("Question").fill(question);
    await button(page, "Score it").click();
  };
  await score("   ");
  await textOf(page.getByRole("alert")).toContain("no question");
  const stems = ["[2 marks] Solve 2x = 6.", "{1, 2, 3} has how many subsets?", "Is {} a set, or \\frac{T}{2}?"];
  const pasted: [string, object][] = [
    ...stems.map((stem): [string, object] => [stem, { stem }]),
    ["[1] 2 + 2?\nA) 4\nB) 5\nANSWER: A", { stem: "[1] 2 + 2?", answer: "A" }],
    ["The capital of Peru? {=Lima}", { stem: "The capital of Peru?", answer: "Lima" }],
    ['{"id": "x", "stem": "In JSON?", "answer": "yes"}', { stem: "In JSON?", answer: "yes" }],
    ["What is 6 × 4?\nANSWER: 24", { stem: "What is 6 × 4?", answer: "24", retired: true }],
  ];
  const items = () => all(bank.items({ traces: true }));
  for (const [question, item] of pasted) {
    await score(question);
    await eventually(async () => (await items()).at(-1)).toMatchObject(item);
    await card(page, "As it was read").waitFor();
  }
  await page.getByLabel("Save it as retired").uncheck();
  await page.getByLabel("Trace (optional)").fill("<think>Six fours.</think>24");
  await button(page, "Score it").click();
  await textOf(card(page, "Its difficulty")).toContain("in service");
  expect((await items()).map(({ traces }) => traces?.length)).toEqual([...Array(pasted.length - 1), 1]);
});

test("a read key is offered nothing that would fail, a revoked one gets a reason, and another key its own bank", async () => {
  const bank = await server.bank({}, [{ id: "q", options: CHOICES, answer: "E" }]);
  const other = await server.bank({}, numberedItems(3));
  const { key, id } = await server.client().createKey({ bank: bank.name, scope: "read" });
  const page = await visit({ bank: bank.name, page: "import" }, key);
  await textOf(page.locator("h1")).toBe("Read only");
  expect(await page.locator("nav a").allInnerTexts()).toEqual([
    "Overview",
    "Items",
    "Learners",
    "Results",
    "Predictor",
  ]);
  await follow(page, "Predictor");
  await tile(page, "In use").waitFor();
  expect(await page.locator("main button").count()).toBe(0);
  await follow(page, "Items");
  await follow(page, "q");
  await page.getByText("none of the item's options").waitFor();
  expect(await page.locator("main button").allInnerTexts()).toEqual(["Show responses"]);

  await server.client().revokeKey(id);
  await textOf(page.locator(".door").getByRole("alert")).toContain("revoked");
  await page.getByLabel("Key").fill((await server.client().createKey({ bank: other.name, scope: "write" })).key);
  await page.keyboard.press("Enter");
  await textOf(page.locator("h1")).toBe(other.name);
  await textOf(tile(page, "Items")).toBe("3");
  await follow(page, "Settings");
  await button(page, "Save").waitFor();
  expect(await button(page, "Delete the bank").count()).toBe(0);
});

test("LaTeX is typeset, while prices and what cannot be read stay as they were typed", async () => {
  const stem = String.raw`Pens cost $5 and $7. Find $\frac{1}{2}$ of \(x^2\), or $\nosuch{y}$: $$\sqrt{2}$$`;
  const options = [String.raw`$\pi$`, String.raw`$\href{https://a.example}{b}$`].map((text, at) => ({
    key: "AB"[at],
    text,
  }));
  const bank = await server.bank({}, [{ id: "q", stem, options, answer: "A" }]);
  const page = await visit({ bank: bank.name, page: "items" });
  await page.locator("table.items mfrac").click();
  await eventually(() => card(page, "Question").locator("math").count()).toBe(4);
  await textOf(page.locator(".stem")).toMatch(/^Pens cost \$5 and \$7\. Find [^\\]* or \$\\nosuch\{y\}\$:[^\\]*$/);
  expect(await page.locator("main [href*=example]").count()).toBe(0);
});

test("the overview lists every topic with its true count, and does not call them well served", async () => {
  const topics = numberedItems(149, (index) => ({
    topics: [`t${index}`],
    parameters: { b: index ? index / 30 - 3 : 7 },
  }));
  const unanswered = numberedItems(30, (index) => ({ id: `new${index}`, topics: ["unanswered"] }));
  const bank = await server.bank({ mode: "assessment" }, [...topics, ...unanswered]);
  await bank.respond({ id: "1", learner: "u", item: "i90", score: 1 });
  const page = await visit({ bank: bank.name });
  const rows = card(page, "Topics").locator("tbody tr");
  await eventually(() => rows.count()).toBe(150);
  await textOf(rows.first()).toMatch(/^t0\s+1\s+100%$/);
  await textOf(rows.last()).toMatch(/^unanswered\s+30\s+30 not measured yet\s+–$/);
  await textOf(card(page, "Where the bank lacks items")).toMatch(/short in 1\d\d topics/);
  await follow(page, "Items");
  await eventually(() => page.getByLabel("Topic").locator("option").count()).toBe(151);
});

test("on a phone every figure of an item is in sight, and Back returns to the same place", async () => {
  const bank = await server.bank(
    {},
    numberedItems(50, (index) => ({ stem: `Question ${index}`, parameters: { b: 1 } })),
  );
  const page = await visit({ bank: bank.name, page: "items" });
  await page.setViewportSize({ width: 375, height: 700 });
  const cells = page.locator("table.items tbody tr").first().locator("td.number");
  await eventually(() =>
    cells.evaluateAll((all) => all.map((cell) => cell.getBoundingClientRect().right < 375)),
  ).toEqual([true, true, true, true]);
  const link = page.getByRole("link", { name: "Question 40" });
  await link.scrollIntoViewIfNeeded();
  const scrolled = () => page.evaluate(() => scrollY);
  const place = await scrolled();
  expect(place).toBeGreaterThan(1000);
  await link.click();
  await button(page, "Edit").click();
  await card(page, "Preview").waitFor();
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(375);
  await page.goBack();
  await eventually(scrolled).toBe(place);
});

test("no rate is shown while the server does not answer", async () => {
  const bank = await server.bank({}, numberedItems(1));
  const page = await visit({ bank: bank.name });
  await textOf(tile(page, "Responses a second")).toBe("0.0");
  await page.context().setOffline(true);
  await textOf(tile(page, "Responses a second")).toBe("–");
  await textOf(page.getByRole("alert")).toContain("did not answer");
});
