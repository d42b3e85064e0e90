import { expect, test } from "vitest";
import { lettered } from "../../src/formats/questions/naming.ts";
import { read, zip } from "./reading.ts";

const text = (html: string) =>
  `<material><mattext texttype="text/html">${html.replaceAll("<", "&lt;")}</mattext></material>`;
const choice = (cardinality: string) =>
  `<response_lid ident="r" rcardinality="${cardinality}"><render_choice>${["2", "3", "4"]
    .map((label) => `<response_label ident="x${label}">${text(label)}</response_label>`)
    .join("")}</render_choice></response_lid>`;
const blank = '<response_str ident="r"><render_fib><response_label ident="a"/></render_fib></response_str>';
const equal = (value: string, more = "") => `<varequal respident="r" ${more}>${value}</varequal>`;
const rule = (tests: string, then = '<setvar action="Set">100</setvar>') =>
  `<respcondition><conditionvar>${tests}</conditionvar>${then}</respcondition>`;
const item = (id: string, response: string, rules: string) =>
  `<item ident="${id}" title="Question"><presentation>${text("<p>Which?</p>")}${response}</presentation><resprocessing>${rules}</resprocessing></item>`;
const quiz = (...items: string[]) =>
  `<questestinterop><assessment><section>${items.join("\n")}</section></assessment></questestinterop>`;
const options = lettered(["2", "3", "4"]);

test("choices, short answers and numbers become items, and other types are listed", async () => {
  const { items, skipped } = await read(
    quiz(
      item("one", choice("Single"), rule(equal("x2"), '<displayfeedback linkrefid="x2_fb"/>') + rule(equal("x3"))),
      item("many", choice("Multiple"), rule(`<and>${equal("x2")}<not>${equal("x3")}</not>${equal("x4")}</and>`)),
      item("word", blank, rule(equal("Co", 'case="Yes"') + equal("cobalt"))),
      item("near", blank, rule(`<or>${equal("5")}<and><vargte>4.5</vargte><varlte>5.5</varlte></and></or>`)),
      item("essay", blank, rule("<other/>", "")),
      item("gaps", blank + blank, ""),
    ),
  );
  expect(items).toMatchObject([
    { id: "one", stem: "Which?", options, answer: "B" },
    { id: "many", options, answer: "A,C" },
    { id: "word", answer: "Co", also_accept: ["cobalt"], case_sensitive: true },
    { id: "near", answer: "5", tolerance: 0.5 },
  ]);
  expect(skipped).toEqual({ "essay questions are not supported": 1, "multi-part questions are not supported": 1 });
});

test("a Blackboard package is read from among its course's other files", async () => {
  const pool = quiz(item("", choice("Single"), rule(equal("x4"), "<setvar>SCORE.max</setvar>"))).replaceAll(
    /<mattext[^>]*>(.*?)<\/mattext>/g,
    '<mat_extension><mat_formattedtext type="HTML">$1</mat_formattedtext></mat_extension>',
  );
  const { items } = await read(zip({ "imsmanifest.xml": "<manifest/>", "res1.dat": "<a", "res2.dat": pool }));
  expect(items).toEqual([{ id: "Question", stem: "Which?", options, answer: "C" }]);
});
