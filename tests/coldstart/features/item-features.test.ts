import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { itemFeatures } from "../../../src/coldstart/features/item-features.ts";
import { pack, packedLength, packSet, unpack, unpackSet } from "../../../src/coldstart/features/packing.ts";
import { refersToPicture } from "../../../src/coldstart/features/picture.ts";
import { PROCESS_NAMES, transitions } from "../../../src/coldstart/features/process.ts";
import { consensusAgainstKey, solverAnswer } from "../../../src/coldstart/features/solver-answer.ts";
import { STRUCTURE_NAMES, structureFeatures } from "../../../src/coldstart/features/structure.ts";
import { countTokens, vocabularyFeatures } from "../../../src/coldstart/features/surface.ts";
import { fitRecipe, recipeRow } from "../../../src/coldstart/predictors/paper/recipe.ts";
import { solved } from "../../support/synthetic-items.ts";

const options = [
  { key: "A", text: "15" },
  { key: "B", text: "$\\frac{1}{2}$" },
  { key: "C", text: "a triangle" },
];
const item = { id: "q", stem: "What is 3/4 of 20?", options, answer: "A" };
const named = (names: readonly string[], values: number[]) =>
  Object.fromEntries(names.map((name, at) => [name, values[at]]));

describe("process features", () => {
  // Seven tokens of reading, three lines of seven, and eight in the answer.
  const features = itemFeatures(item, [solved(3)]);
  const [trace] = features.traces;

  test("the paper's 83 match a count by hand", () => {
    const row = [...recipeRow(fitRecipe([{ features, target: 0 }], false, { learner: "forest" }).recipe, features)];
    expect(row).toHaveLength(83);
    expect(named(PROCESS_NAMES, row)).toMatchObject({
      "length total": 36,
      "length think": 28,
      "length answer": 8,
      "count implement": 21,
      "ratio implement": expect.closeTo(21 / 36, 6),
      "read → implement": 1,
      "implement → implement": 2,
      "implement → answer": 1,
      "implement → read": 0,
    });
  });

  test.each([
    ["count", 64, [1, 2, 1]],
    ["ratio", 64, [0.25, 0.5, 0.25]],
    ["unique", 64, [1, 1, 1]],
    ["trigram", 512, [1, 1, 1]],
    ["trigram-dedup", 512, [1]],
  ] as const)("transitions as %s", (variant, width, seen) => {
    expect(transitions(trace, variant)).toHaveLength(width);
    expect(transitions(trace, variant).filter(Boolean)).toEqual(seen);
  });
});

test("the twelve structural features match a count by hand", () => {
  const stem = "Which cat is not a cat?";
  const choices = [
    { key: "A", text: "cat" },
    { key: "B", text: "a big dog" },
  ];
  expect(named(STRUCTURE_NAMES, structureFeatures({ id: "q", stem, options: choices, answer: "A" }))).toEqual({
    question_length: 23,
    word_count: 6,
    avg_word_length: 17 / 6,
    answer_entropy: expect.closeTo(0.8113, 3),
    num_choices: 2,
    lexical_overlap: 2 / 7,
    negation_count: 1,
    question_type: 1,
    flesch_kincaid_grade: expect.closeTo(0.39 * 6 + 11.8 - 15.59, 6),
    unique_word_ratio: 5 / 6,
    max_option_length_ratio: 3,
    stem_overlap: 1 / 5,
  });
});

test("rare words rank above common ones", () => {
  const [common, rare] = ["the house was very small", "the edifice was decidedly diminutive"].map((text) =>
    vocabularyFeatures(countTokens(text.split(" "))),
  );
  rare.forEach((value, at) => expect(value).toBeGreaterThan(common[at]));
});

test("the label leaves no mark on the features", () => {
  expect(itemFeatures({ ...item, label: "hard", facility: 0.1 }, [solved(2)])).toEqual(itemFeatures(item, [solved(2)]));
});

test("any text gives finite features that survive JSON", () => {
  const text = fc.string({ unit: "binary" });
  fc.assert(
    fc.property(text, text, text, (stem, option, thought) => {
      const trace = {
        truncated: false,
        sentences: [{ text: thought, part: "answer" as const, episode: "plan" as const }],
      };
      const features = itemFeatures({ id: "q", stem, options: [{ key: "A", text: option }], answer: "A" }, [trace]);
      const numbers = [
        ...features.structure,
        ...features.readability,
        ...features.vocabulary,
        ...features.traces[0].style,
      ];
      expect(numbers.every(Number.isFinite)).toBe(true);
    }),
    { seed: 1 },
  );
});

test("packed sets and vectors come back as they went in", () => {
  fc.assert(
    fc.property(fc.uniqueArray(fc.nat(32_767)), (members) => {
      expect(unpackSet(packSet(members))).toEqual(members.toSorted((a, b) => a - b));
      const packed = pack(members.map((member) => member / 1000 - 16));
      expect(packedLength(packed)).toBe(members.length);
      unpack(packed).forEach((value, at) => expect(value).toBeCloseTo(members[at] / 1000 - 16, 3));
    }),
    { seed: 1 },
  );
});

describe("a solver's answer", () => {
  test.each([
    ["So \\boxed{A}", "A", true],
    ["First \\boxed{A}, but no: \\boxed{\\text{(B)}}", "B", false],
    ["\\boxed{15}", "A", true],
    ["\\boxed{\\dfrac{1}{2}}", "B", false],
    ["**Final answer:** C) a triangle", "C", false],
    ["The answer is A triangle.", "C", false],
    ["\\boxed{7}", null, null],
  ])("%s chooses %s", (solution, option, correct) => {
    expect(solverAnswer(item, solution)).toEqual({ answered: true, option, correct });
  });

  test.each([
    ["\\boxed{\\frac{1}{2}}", "0.5", true],
    ["\\boxed{1,200}", "1200", true],
    ["\\boxed{.25}", "1/3, 1/4", true],
    ["\\boxed{3}", "4", false],
    ["\\boxed{the chancellor}", "Bundeskanzler", null],
  ])("%s against the key %s is %s", (solution, answer, correct) => {
    expect(solverAnswer({ id: "q", answer }, solution).correct).toBe(correct);
  });

  test("solvers who agree on another option dispute the key, and split or lone ones do not", () => {
    const votes = (choices: string, stem = item.stem) =>
      consensusAgainstKey(
        itemFeatures(
          { ...item, stem },
          choices.split("").map((choice) => solved(1, choice)),
        ),
      );
    expect(votes("BBBA")).toEqual({ option: "B", votes: 3, solvers: 4 });
    for (const choices of ["AAAA", "BBCA", "B"]) expect(votes(choices)).toBeUndefined();
    expect(votes("BBBB", "What is x in the diagram above?")).toBeUndefined();
  });
});

test.each([
  ["In the figure, what is angle x?", true],
  ["The graph shown models the cost. What is its slope?", true],
  ['Name this bone. <img src="a.png">', true],
  ["Name this bone. ![bone](a.png)", true],
  ["The graph of y = 2x passes through which point?", false],
  ["A figure skater spins twice. Studies have shown that this is hard.", false],
  ["In the figure, find x. [asy] draw((0,0)--(1,1)); [/asy]", false],
])("%s refers to a picture: %s", (stem, expected) => {
  expect(refersToPicture({ id: "q", stem })).toBe(expected);
});
