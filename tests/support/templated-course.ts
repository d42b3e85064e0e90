import { randomLcg, randomNormal } from "d3-random";
import { shuffled } from "../../src/maths/random.ts";
import type { Item } from "../../src/records/item.ts";

const NOUNS = ["apples", "coins", "tiles", "books", "tickets"];
const TEMPLATES: ((a: number, b: number, noun: string) => string)[] = [
  (a, b, noun) => `Sam has ${a} ${noun} and finds ${b} more. How many are there?`,
  (a, b, noun) => `A shop had ${a + b} ${noun} and sold ${b} of them. How many are left?`,
  (a, b, noun) => `Each of ${a} boxes holds ${b} ${noun}. How many ${noun} is that?`,
  (a, b, noun) => `${a * b} ${noun} are shared among ${b} classes. What does each get?`,
  (a, b, noun) => `Of ${a} ${noun}, ${b} percent are red. How many are not red?`,
  (a, b, noun) => `The price of ${noun} rose by ${b} percent to ${a}. What was it before?`,
];

/** How a course's difficulty shows: in its templates, in topics that name them, in the size of its numbers, or not at all. */
export type Wording = "templates" | "topics" | "numbers" | "steps" | "nothing";

/** 120 items whose difficulties rise from −2.5 to 2.5, with some scatter. `mixed` submits them in no order. */
export function templatedCourse(wording: Wording, { seed = 1, mixed = false } = {}) {
  const random = randomLcg(seed / 97);
  const normal = randomNormal.source(random)();
  const course = Array.from({ length: 120 }, (_, place) => {
    const chapter = Math.floor(place / 20);
    const number = () => 2 + Math.floor(random() * (wording === "numbers" ? 10 ** (0.7 + place / 30) : 90));
    const template = TEMPLATES[wording === "templates" || wording === "topics" ? chapter : 0];
    const steps = wording === "steps" ? Array.from({ length: 1 + place / 8 }, () => ` Then add ${number()}.`) : [];
    const item: Item = {
      id: `c${place}`,
      stem: template(number(), number(), NOUNS[Math.floor(random() * NOUNS.length)]) + steps.join(""),
      topics: wording === "topics" ? [`chapter ${chapter}`] : undefined,
    };
    return { item, place, difficulty: -2.5 + (5 * place) / 119 + 0.2 * normal() };
  });
  return { course: mixed ? shuffled(course, random) : course, random, normal };
}
