import { expect, test } from "vitest";
import { all, useServer } from "../support/server.ts";
import { button, card, eventually, textOf, upload, useBrowser } from "./browser.ts";

const server = useServer();
const { visit } = useBrowser(server);

test("a mended sheet replaces a mark, and its import is undone", async () => {
  const bank = await server.bank();
  const scores = async () => (await all(bank.responses({ learner: "Bo" }))).map(({ score }) => score);
  const page = await visit({ bank: bank.name, page: "import" });
  await upload(page, "quiz.csv", "Name,Q1,Q2\nAnna,1,0\nBo,0,0\n");
  await button(page, "Import 4 responses").click();
  await textOf(card(page, "Earlier imports")).toContain("quiz.csv");
  await upload(page, "mended.csv", "Name,Q1,Q2\nAnna,1,0\nBo,1,0\n");
  await button(page, "It is a correction").click();
  await button(page, "Import 4 responses").click();
  await eventually(scores).toEqual([1, 0]);
  await page
    .getByRole("row", { name: /mended.csv/ })
    .getByRole("button", { name: "Undo" })
    .click();
  await button(page, "Take it back").click();
  await page.getByText("The import of mended.csv is undone.").waitFor();
  expect(await scores()).toEqual([0, 0]);
});

test("an item's page marks a response again, voids it, counts it again, and removes the item", async () => {
  const bank = await server.bank({}, [{ id: "q", answer: "x" }]);
  await bank.respond({ id: "1", learner: "ann", item: "q", answer: "y" });
  const stored = async () => (await all(bank.responses())).map((one) => (one.void ? "void" : (one.marks ?? one.score)));
  const page = await visit({ bank: bank.name, page: "item", item: "q" });
  await button(page, "Show responses").click();
  await page.getByLabel("Marks of ann").fill("0.5");
  await button(page, "Save").click();
  await button(page, "Save").waitFor({ state: "detached" });
  expect(await stored()).toEqual([0.5]);
  await button(page, "Void").click();
  await eventually(stored).toEqual(["void"]);
  await button(page, "Count again").press("Enter");
  await eventually(stored).toEqual([0.5]);
  await button(page, "Remove").click();
  await button(page, "Remove it for good").click();
  await page.getByRole("heading", { name: "Items", exact: true }).waitFor();
  expect(await bank.status()).toMatchObject({ items: 0, responses: 0 });
});
