import { gzipSync } from "node:zlib";
import type { Page } from "playwright-core";
import { expect, test } from "vitest";
import { all, useServer } from "../support/server.ts";
import { button, card, CHOICES, eventually, follow, textOf, tile, upload, useBrowser } from "./browser.ts";

const server = useServer();
const { visit } = useBrowser(server);

const log = (rows: number, cell: (row: number) => string) =>
  ["learner,item,id,answer", ...Array.from({ length: rows }, (_, row) => `u${row},q,1,${cell(row)}`)].join("\n");
const into = (page: Page, name: string) => page.getByLabel("Into a bank").fill(name);
const sidebarBank = (page: Page) => eventually(() => page.locator(".sidebar select").first().inputValue());

test("on an empty server the first import's receipt stays, and the sidebar follows to the trimmed name", async () => {
  const page = await visit({});
  await upload(page, "first.csv", "learner,item,score\nann,q1,1\n");
  await into(page, " ");
  await button(page, "Import 1 response").click();
  await page.locator("input:invalid:focus").waitFor();
  await into(page, "rev ");
  await button(page, "Import 1 response").click();
  await sidebarBank(page).toBe("rev");
  await textOf(card(page, "Imported")).toContain("1 taken");
  await page.reload();
  await textOf(card(page, "Imported")).toContain("1 taken");
  expect(await server.client().banks()).toEqual(["rev"]);
});

test("a bank is deleted once its name is typed", async () => {
  const bank = await server.bank();
  const page = await visit({ bank: bank.name, page: "settings" });
  await page.getByLabel("to confirm").fill("another");
  await page.keyboard.press("Enter");
  await page.getByLabel("Share of right answers").fill("85");
  await button(page, "Save").click();
  await page.getByText("Saved.").waitFor();
  expect((await bank.status()).target_success).toBe(0.85);
  await page.getByLabel("to confirm").fill(bank.name);
  await button(page, "Delete the bank").click();
  await eventually(() => server.client().banks()).not.toContain(bank.name);
  await textOf(page.locator(".sidebar")).not.toContain(bank.name);
  await textOf(page.locator("h1")).not.toMatch(/Settings|No such bank/);
});

test("a dropped file is checked first, mended by an option, and imported once", async () => {
  const page = await visit({ page: "import" });
  await page.locator(".drop").waitFor();
  const csv = "student;question;marks\nann;q1;7\nann;q2;2,5\nbo;q1;10\n";
  const dataTransfer = await page.evaluateHandle((text) => {
    const transfer = new DataTransfer();
    transfer.items.add(new File([text], "marks.csv"));
    return transfer;
  }, csv);
  await eventually(async () => {
    await page.dispatchEvent("h1", "drop", { dataTransfer });
    return page.locator(".drop").innerText();
  }).toContain("marks.csv");
  await textOf(page.getByRole("alert")).toContain("3 rows cannot be read");
  await page.getByLabel("Full marks").fill("10");
  await page.keyboard.press("Tab");
  await page.getByLabel("Into a bank").fill("dropped");
  await page.getByLabel("The new bank is for").selectOption("assessment");
  expect(await server.client().banks()).not.toContain("dropped");
  await button(page, "Import 3 responses").click();
  await page.getByText("3 taken, 0 already there").waitFor();
  await upload(page, "marks.csv.gz", gzipSync(csv));
  await page.getByLabel("Full marks").fill("10");
  await page.getByText("0 responses to add, 0 to replace, 3 already there").waitFor();
  await button(page, "Import 3 responses").click();
  await page.getByText("0 taken, 3 already there").waitFor();
  const dropped = server.client().bank("dropped");
  expect((await all(dropped.responses())).map(({ marks }) => marks)).toContain(2.5);
  await follow(page, "Open dropped");
  await page.getByText("An assessment bank").waitFor();
});

test("workbooks and question files are read under the page's security policy", async () => {
  const page = await visit({ page: "import" });
  await page.getByLabel("File", { exact: true }).setInputFiles("tests/formats/fixtures/class.xlsx");
  await button(page, "Import 2 responses").waitFor();
  const question = `<question type="shortanswer"><questiontext><text>2 + 2?</text></questiontext><answer fraction="100"><text>4</text></answer></question>`;
  await upload(page, "quiz.xml", `<quiz>${question}</quiz>`);
  await button(page, "Import 1 item").waitFor();
});

test("options show in the summary, and do not outlive their file", async () => {
  const bank = await server.bank();
  const page = await visit({ bank: bank.name, page: "import" });
  await upload(page, "marks.csv", "learner,item,marks\nann,q1,4\n");
  await page.getByLabel("Full marks").fill("5");
  await textOf(card(page, "What is in it")).toContain("Full marks: 5");
  await upload(page, "right-wrong.csv", "learner,item,marks\nann,q2,1\nbo,q2,0\n");
  await button(page, "Import 2 responses").click();
  await card(page, "Imported").waitFor();
  const scores = (await all(bank.responses())).map(({ score, marks, max_marks }) => score ?? marks! / max_marks!);
  expect(scores.sort((a, b) => a - b)).toEqual([0, 1]);
});

test("a click straight after typing imports, with the type and the prefix that were given", async () => {
  const page = await visit({ page: "import" });
  await upload(page, "quiz.csv", "learner,item,score\nann,q1,1\n");
  await into(page, "exam");
  await page.getByLabel("The new bank is for").selectOption("assessment");
  await button(page, "All options").click();
  await page.getByLabel("Put before each item's id").pressSequentially("w2/");
  await button(page, /^Import/).click();
  await card(page, "Imported").waitFor();
  const exam = server.client().bank("exam");
  expect([(await exam.status()).mode, (await exam.item("w2/q1")).responses]).toEqual(["assessment", 1]);
});

test("bad rows are listed together, in the page's words, beside the fields that mend them", async () => {
  const page = await visit({ page: "import" });
  await upload(page, "bad.csv", "learner,item,score\nann,q1,1\nbo,q1,7\ncy,q1,sick\ndi,q1,7\n");
  await eventually(() => page.locator(".bad-rows tbody th").allInnerTexts()).toEqual(["3, 5", "4"]);
  expect(await page.locator("main").innerText()).not.toContain("--");
  await page.getByLabel("Full marks").fill("7");
  await page.getByLabel("Codes for no answer").fill("sick");
  await textOf(card(page, "What is in it")).toContain("Codes for no answer: sick");
});

test("rejected rows and an import that is cut off do not look like success", async () => {
  const bank = await server.bank({}, [{ id: "q", options: CHOICES, answer: "A" }]);
  const page = await visit({ bank: bank.name, page: "import" });
  await upload(
    page,
    "some.csv",
    log(730, (row) => (row < 10 ? "A" : "Z")),
  );
  await button(page, "Import 730 responses").click();
  await textOf(card(page, "Imported in part")).toContain("10 taken, 0 already there, 720 rejected");

  let batches = 0;
  await page.route("**/responses?import=*", (route) => (++batches > 1 ? route.abort() : route.continue()));
  await upload(
    page,
    "long.csv",
    log(2500, () => "A"),
  );
  await button(page, "Import 2,500 responses").click();
  await textOf(card(page, "The import did not finish")).toContain("after 1,000 of 2,500");
  await page.unroute("**/responses?import=*");
  await button(page, "Import 2,500 responses").click();
  await textOf(card(page, "Imported")).toContain("1,500 taken, 1,000 already there");
  await follow(page, `Open ${bank.name}`);
  await textOf(tile(page, "Responses")).toBe("2,500");
});

test("next week's quiz under the same headings is asked about, and kept apart", async () => {
  const bank = await server.bank();
  const page = await visit({ bank: bank.name, page: "import" });
  await upload(page, "week1.csv", "name,q1,q2\nann,1,0\nbo,0,0\n");
  await button(page, "Import 4 responses").click();
  await card(page, "Imported").waitFor();
  await upload(page, "week2.csv", "name,q1,q2\nann,0,1\nbo,1,1\n");
  await button(page, "Import 4 responses").click();
  await page.getByText("Answer the question about this file first").waitFor();
  await button(page, /another quiz/).click();
  await textOf(card(page, "What importing it would do")).toContain("4 responses to add");
  await button(page, "Import 4 responses").click();
  await card(page, "Imported").waitFor();
  expect((await all(bank.items())).map(({ id }) => id).sort()).toEqual(["q1", "q2", "week2/q1", "week2/q2"]);
});

test("a sheet is turned round, and each item given its own full marks", async () => {
  const bank = await server.bank();
  const page = await visit({ bank: bank.name, page: "import" });
  await upload(page, "turned.csv", "Question,Ann,Bo,Cy\nq1,1,0,1\nq2,2,1,0\n");
  await button(page, "All options").click();
  await page.getByLabel("Learners are in").selectOption("columns");
  await page.getByLabel("Full marks").fill("q1=1,q2=2");
  await button(page, /^Import/).click();
  await card(page, "Imported").waitFor();
  expect(await all(bank.responses())).toContainEqual(
    expect.objectContaining({ learner: "Bo", item: "q2", marks: 1, max_marks: 2 }),
  );
});
