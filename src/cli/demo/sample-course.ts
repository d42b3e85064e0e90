import type { Item, Settings } from "../../client/index.ts";

/** A family of items: its topic, the difficulty that the simulated class is given, and a stem and answer for any two numbers. */
type Template = [topic: string, difficulty: number, make: (m: number, n: number) => [stem: string, answer: number]];

const TEMPLATES: Template[] = [
  ["times tables", -0.8, (m, n) => [`What is ${m} × ${n}?`, m * n]],
  ["times tables", -0.3, (m, n) => [`A tray has ${m} rows of ${n} eggs. How many eggs is that?`, m * n]],
  ["times tables", 0.3, (m, n) => [`What is ${10 * m} × ${n}?`, 10 * m * n]],
  ["division", -0.5, (m, n) => [`What is ${m * n} ÷ ${n}?`, m]],
  ["division", 0, (m, n) => [`${m * n} cards are shared equally by ${m} players. How many does each get?`, n]],
  ["division", 0.6, (m, n) => [`What is the remainder when ${m * n + n - 1} is divided by ${n}?`, n - 1]],
  ["fractions", -0.4, (m, n) => [`What is 1/${n} of ${m * n}?`, m]],
  ["fractions", 0.3, (m, n) => [`What is ${n - 1}/${n} of ${m * n}?`, m * (n - 1)]],
  ["fractions", 0.7, (m, n) => [`If 2/${n} = x/${m * n}, what is x?`, 2 * m]],
  ["percentages", -0.3, (m, n) => [`What is 10% of ${10 * m * n}?`, m * n]],
  ["percentages", 0.4, (m, n) => [`What is ${10 * n}% of ${10 * m}?`, m * n]],
  ["percentages", 1, (m, n) => [`A price of ${10 * m} euros rises by ${10 * n}%. What is it now?`, m * (10 + n)]],
  ["equations", -0.2, (m, n) => [`Solve ${n}x = ${m * n}.`, m]],
  ["equations", 0.4, (m, n) => [`Solve ${n}x + ${m} = ${m * n + m}.`, m]],
  ["equations", 0.9, (m, n) => [`Solve ${n}(x − 2) = ${m * n}.`, m + 2]],
];
const VARIANTS = 10;

export const COURSE_SETTINGS: Partial<Settings> = {
  policy: "mastery",
  prerequisites: {
    division: ["times tables"],
    fractions: ["division"],
    percentages: ["fractions"],
    equations: ["division"],
  },
};

export const COURSE: { item: Item; topic: string; difficulty: number }[] = TEMPLATES.flatMap(
  ([topic, difficulty, make], index) =>
    Array.from({ length: VARIANTS }, (_, variant) => {
      const [stem, answer] = make(3 + variant, 3 + ((3 * variant + index) % 7));
      const family = `${topic.replace(" ", "-")}-${(index % 3) + 1}`;
      return {
        item: { id: `${family}-${variant + 1}`, stem, answer: String(answer), topics: [topic], family },
        topic,
        difficulty,
      };
    }),
);
