import { expect, test } from "vitest";
import { answerKey, grade, keyCorrected, optionsChosen, type AnswerKey } from "../../src/records/grading.ts";
import type { Item } from "../../src/records/item.ts";

const keyOf = (fields: Partial<Item>) => answerKey({ id: "q", ...fields });
const mark = (key: AnswerKey, typed: string) => grade(key, typed, optionsChosen(key.options, typed));

test.each([
  ["2x+1", ["2x + 1", "2 X+1"], ["2x-1", "2x+11"]],
  ["12", ["１２", "١٢", "१२", "12.0", "12."], ["1 2", "21", "1²", "12 cm"]],
  ["l'eau", ["l’eau", "L´eau"], ["leau"]],
  ["0.5", ["0,5", ".50", "٠٫٥"], ["0, 5", "5", "-0.5"]],
  ["1500", ["1,500", "1 500", "1'500", "1.5e3"], ["1.500", "15,00"]],
  ["1.5", ["1,5", "1.500"], ["1,500", "1, 5"]],
  ["1234.5", ["1,234.5", "1.234,5"], ["1.234.5"]],
  ["1, 5", ["1,5"], ["1.5", "15"]],
  ["x^2", ["x²", "x ^ 2"], ["x2"]],
  ["1 1/2", ["1½", "1 1 / 2"], ["11/2"]],
  ["H2O", ["H₂O", "h2o"], ["HO"]],
  ["1.5 m", ["1,50m"], ["1.5", "1.5 mm"]],
  ["a part", ["A  part."], ["apart"]],
  ["I ran.", ["i ran."], ["I ran"]],
  ["été", ["e\u0301te\u0301"], ["ete"]],
  ["0.0000001", ["0,0000001"], ["0"]],
  ["12345678901234567", ["12345678901234567"], ["12345678901234568"]],
])("the key %s is met by other ways of typing it, and by no other answer", (answer, right, wrong) => {
  const key = keyOf({ answer });
  expect([...right, ...wrong, ""].filter((typed) => mark(key, typed) === 1)).toEqual(right);
});

test("an item may ask for exact case", () => {
  const key = keyOf({ answer: "Co", also_accept: ["5 mW"], case_sensitive: true });
  expect(["Co", " Co", "5mW", "CO", "co", "5 MW"].map((typed) => mark(key, typed))).toEqual([1, 1, 1, 0, 0, 0]);
});

test("an item may allow a tolerance, ends included", () => {
  const key = keyOf({ answer: "3.14", tolerance: 0.005 });
  expect(["3.135", "3,145", "3.1451", "3.134", "pi"].map((typed) => mark(key, typed))).toEqual([1, 1, 0, 0, 0]);
});

test("an option may be named as it would be typed", () => {
  const options = ["2x + 1", "1.2", "2x - 1"].map((text, index) => ({ key: String(index + 1), text }));
  const key = keyOf({ options, answer: "1" });
  expect(["2x+1", "2x−1", "1,2"].map((typed) => optionsChosen(key.options, typed))).toEqual([[0], [2], [0, 1]]);
});

test("a key stored at format 1 still grades, and saving its item again changes nothing", () => {
  const stored = { options: [], slots: 0, right: [], accepted: ["l’eau", "2x + 1", "1e-7"] };
  expect(["L'eau", "2x+1", "0.0000001", "x"].map((typed) => mark(stored, typed))).toEqual([1, 1, 1, 0]);
  const again = answerKey({ id: "q", answer: "L’eau", also_accept: ["2x + 1", "0.0000001"] }, stored);
  expect(JSON.stringify(again)).toBe(JSON.stringify(stored));
});

test("a change of case or tolerance corrects a key, and a change of spacing does not", () => {
  const before = keyOf({ answer: "2 m" });
  const after = [{ answer: "2 m", case_sensitive: true }, { answer: "2 m", tolerance: 1 }, { answer: "2m" }];
  expect(after.map((fields) => keyCorrected(before, keyOf(fields)))).toEqual([true, true, false]);
});
