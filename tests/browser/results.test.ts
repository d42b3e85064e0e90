import { expect, test } from "vitest";
import { signed } from "../../src/dashboard/figures.ts";
import { all, numberedItems, useServer } from "../support/server.ts";
import { button, card, eventually, follow, textOf, tile, useBrowser } from "./browser.ts";

const server = useServer();
const { visit } = useBrowser(server);

const exam = () =>
  server.bank(
    { mode: "assessment", stop: { cut: 0, max_items: 4 } },
    numberedItems(20, (index) => ({ stem: "6 × 2?", answer: "12", parameters: { b: index / 10 - 1 } })),
  );

test("a sitting lasts over a reload, and ends with its score and decision", async () => {
  const bank = await exam();
  const page = await visit({ bank: bank.name, page: "answer" });
  await button(page, "Start").click();
  for (const number of [1, 2, 3, 4]) {
    await card(page, `Question ${number}`).waitFor();
    if (number === 3) await page.reload();
    await page.locator("input:focus").waitFor();
    await page.keyboard.type("12\n");
  }
  await textOf(tile(page, "Decision")).toBe("Pass");
  await page.reload();
  await textOf(tile(page, "Right")).toBe("4 of 4");
  const [{ score }, ...others] = await all(bank.sessions());
  expect(others).toEqual([]);
  await textOf(tile(page, "Score")).toBe(signed(score!));
});

test("the results table has every test, to sort, narrow and open", async () => {
  const bank = await exam();
  for (const [learner, session, answer, length] of [
    ["pupil-10", "mock", "12", 4],
    ["pupil-2", "mock", "0", 4],
    ["pupil-2", "final", "12", 1],
  ] as const) {
    let { items } = await bank.next({ learner, session });
    for (let step = 0; step < length; step++)
      ({ items } = await bank.next({ learner, session, response: { item: items[0].id, answer } }));
  }
  const page = await visit({ bank: bank.name, page: "results" });
  const rows = () => eventually(() => page.locator(".results tbody tr").allInnerTexts());
  await rows().toHaveLength(3);
  await textOf(page.getByRole("row", { name: "final" })).toContain("Not finished");
  await textOf(tile(page, "Passed")).toBe("50%");
  await page.getByLabel("Test").selectOption("mock");
  const [failed, passed] = [/^pupil-2\s+mock\s+Fail/, /^pupil-10\s+mock\s+Pass/].map((row) =>
    expect.stringMatching(row),
  );
  await rows().toEqual([failed, passed]);
  await button(page, "Score").click();
  await page.locator("[aria-sort=ascending]").waitFor();
  await button(page, "Score").click();
  await rows().toEqual([passed, failed]);
  await follow(page, "pupil-2");
  await textOf(tile(page, "Right")).toBe("0 of 4");
});
