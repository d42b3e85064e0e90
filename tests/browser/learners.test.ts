import { expect, test } from "vitest";
import { numberedItems, refitted, useServer } from "../support/server.ts";
import { card, eventually, follow, textOf, tile, useBrowser } from "./browser.ts";

const server = useServer();
const { visit } = useBrowser(server);

test("a teacher narrows the table to a class, and opens a learner to see what is due", async () => {
  const items = numberedItems(40, (n) => ({ topics: [n < 20 ? "<b>sums</b>" : "ratio"], parameters: { b: 0 } }));
  const bank = await server.bank({}, items);
  const sitting = (learner: string, cohort: string, daysAgo: number, missEvery: number) =>
    items.slice(0, 20).map(({ id }, n) => {
      const at = new Date(Date.now() - daysAgo * 86_400_000 + (n - 30) * 60_000).toISOString();
      return { learner, cohort, item: id, correct: (n + 1) % missEvery > 0, at };
    });
  await bank.respond([...sitting("ann", "7a", 0, 99), ...sitting("bo", "7a", 3000, 11), ...sitting("cy", "7b", 0, 2)]);
  await refitted(bank);

  const page = await visit({ bank: bank.name });
  await follow(page, "Learners");
  const learners = () => page.locator("tbody th").allInnerTexts();
  await eventually(learners).toEqual(["ann", "bo", "cy"]);
  await page.getByLabel("Cohort").selectOption("7a");
  await eventually(learners).toEqual(["ann", "bo"]);
  expect(await page.locator("thead .topic").allInnerTexts()).toEqual(["<b>sums</b>", "ratio"]);
  expect((await page.locator("tbody .topic").allInnerTexts()).map((cell) => cell[0])).toEqual(["✓", "–", "↻", "–"]);
  expect(await page.locator("tfoot .topic").allInnerTexts()).toEqual(["50%", "0%"]);

  await follow(page, "bo");
  await textOf(tile(page, "Due for review")).toBe("1");
  await textOf(card(page, "Topics").locator("tbody tr").first()).toMatch(/<b>sums<\/b>\s+↻ Due/);
  await card(page, "Topics mastered").getByRole("img", { name: "1 topic mastered at the latest response" }).waitFor();
});
