import { hash53 } from "../../records/hash.ts";
import type { Item } from "../../records/item.ts";

/** The topic, the difficulty that the simulated class is given, the stem, the right answer, and three wrong ones. */
export type Question = [topic: string, difficulty: number, stem: string, right: string, ...wrong: string[]];

// prettier-ignore
export const QUESTIONS: Question[] = [
  ["number", -2.4, "What is 48 + 27?", "75", "65", "74", "615"],
  ["number", -2.0, "What is 7 × 8?", "56", "54", "48", "63"],
  ["number", -1.6, "What is 403 − 168?", "235", "365", "245", "335"],
  ["number", -1.3, "Round 6,749 to the nearest hundred.", "6,700", "6,800", "6,750", "7,000"],
  ["number", -0.8, "Which of these is a prime number?", "53", "51", "57", "49"],
  ["number", -0.5, "What is 5 + 3 × 4?", "17", "32", "23", "12"],
  ["number", -0.2, "What is −6 − (−11)?", "5", "−17", "−5", "17"],
  ["number", 0.3, "What is the lowest common multiple of 12 and 18?", "36", "6", "72", "216"],
  ["number", 1.1, "Write 0.00052 in standard form.", "5.2 × 10⁻⁴", "5.2 × 10⁻³", "52 × 10⁻⁴", "5.2 × 10⁴"],
  ["number", 2.1, "How many positive whole numbers divide 72 exactly?", "12", "10", "8", "6"],
  ["fractions", -2.1, "What is half of 38?", "19", "18", "14", "76"],
  ["fractions", -1.4, "What is 3/5 of 40?", "24", "8", "15", "25"],
  ["fractions", -1.1, "Write 18/24 in its simplest form.", "3/4", "9/12", "2/3", "6/8"],
  ["fractions", -0.6, "Write 7/20 as a decimal.", "0.35", "0.72", "0.14", "0.7"],
  ["fractions", -0.1, "What is 1/3 + 1/4?", "7/12", "2/7", "1/12", "1/7"],
  ["fractions", 0.2, "Which fraction is the largest?", "5/7", "2/3", "7/10", "5/8"],
  ["fractions", 0.5, "What is 2/3 × 9/10?", "3/5", "11/13", "20/27", "18/13"],
  ["fractions", 1.0, "What is 3/4 ÷ 3/8?", "2", "9/32", "1/2", "3/2"],
  ["fractions", 1.4, "A tank is 2/5 full. Adding 21 litres makes it 3/4 full. How many litres does it hold?", "60", "35", "84", "52.5"],
  ["fractions", 2.2, "Write the recurring decimal 0.41666… as a fraction.", "5/12", "41/99", "4/9", "416/999"],
  ["ratio", -1.9, "What is 10% of 250?", "25", "10", "2.5", "240"],
  ["ratio", -1.2, "Four pens cost 6 euros. What do ten pens cost, in euros?", "15", "12", "24", "60"],
  ["ratio", -0.7, "Write 15 : 35 in its simplest form.", "3 : 7", "5 : 7", "1 : 2", "3 : 5"],
  ["ratio", -0.4, "A coat costs 80 euros. What does it cost after a 15% discount, in euros?", "68", "65", "12", "92"],
  ["ratio", 0.0, "Share 56 sweets in the ratio 3 : 5. How many are in the larger share?", "35", "21", "28", "40"],
  ["ratio", 0.4, "A cyclist rides 18 km in 45 minutes. What is her speed in km/h?", "24", "13.5", "40", "27"],
  ["ratio", 0.9, "Six painters finish a job in 10 days. How many days would four painters take?", "15", "12", "8", "24"],
  ["ratio", 1.5, "After a 20% rise a ticket costs 54 euros. What did it cost before, in euros?", "45", "43.20", "34", "64.80"],
  ["ratio", 1.8, "A price goes up by 10% and then down by 10%. What is the overall change?", "Down 1%", "None", "Up 1%", "Down 2%"],
  ["ratio", 2.5, "A bus drives to town at 30 km/h and back at 60 km/h. What is its average speed in km/h?", "40", "45", "50", "42"],
  ["algebra", -1.8, "Solve x + 9 = 23.", "14", "32", "13", "16"],
  ["algebra", -1.0, "Simplify 4a + 3b − a + 2b.", "3a + 5b", "5a + 5b", "8ab", "3a + b"],
  ["algebra", -0.6, "Solve 3x − 5 = 16.", "7", "11/3", "21", "6"],
  ["algebra", -0.2, "What is 2x² when x = −3?", "18", "−18", "36", "−12"],
  ["algebra", 0.3, "What is the nth term of 5, 9, 13, 17, …?", "4n + 1", "n + 4", "5n − 1", "4n + 5"],
  ["algebra", 0.6, "Solve 5(x − 2) = 2x + 11.", "7", "13/3", "3", "1/3"],
  ["algebra", 0.9, "Expand (x − 4)².", "x² − 8x + 16", "x² + 16", "x² − 16", "x² − 4x + 16"],
  ["algebra", 1.3, "If x + y = 11 and 2x − y = 4, what is y?", "6", "5", "7", "3"],
  ["algebra", 1.7, "What are the solutions of x² − x − 12 = 0?", "4 and −3", "−4 and 3", "6 and −2", "12 and −1"],
  ["algebra", 2.6, "What is the smallest value that x² − 6x + 11 can take?", "2", "3", "11", "−7"],
  ["geometry", -2.2, "How many sides does a hexagon have?", "6", "5", "7", "8"],
  ["geometry", -1.5, "A rectangle is 9 cm by 4 cm. What is its perimeter in cm?", "26", "36", "13", "22"],
  ["geometry", -0.9, "Two angles of a triangle are 65° and 48°. What is the third?", "67°", "77°", "113°", "247°"],
  ["geometry", -0.4, "A triangle has base 12 cm and height 7 cm. What is its area in cm²?", "42", "84", "19", "38"],
  ["geometry", 0.1, "A right triangle's shorter sides are 9 cm and 12 cm. How long is the third, in cm?", "15", "21", "10.5", "225"],
  ["geometry", 0.5, "A circle has diameter 10 cm. What is its area in cm²?", "25π", "100π", "10π", "20π"],
  ["geometry", 0.8, "What is each interior angle of a regular octagon?", "135°", "120°", "45°", "144°"],
  ["geometry", 1.4, "How many square centimetres make 3 square metres?", "30,000", "300", "3,000", "90,000"],
  ["geometry", 1.9, "A line is perpendicular to 2y = 3x + 8. What is its gradient?", "−2/3", "3/2", "−1/3", "−3/2"],
  ["geometry", 2.4, "Two similar jugs are 10 cm and 20 cm tall. The smaller holds 150 ml. How many ml does the larger hold?", "1,200", "300", "600", "900"],
  ["data", -1.7, "What is the mode of 2, 5, 5, 7, 9?", "5", "7", "5.6", "9"],
  ["data", -1.2, "A fair die is rolled. What is the probability of an even number?", "1/2", "1/3", "1/6", "2/3"],
  ["data", -0.8, "What is the mean of 4, 8, 9 and 15?", "9", "8.5", "11", "36"],
  ["data", -0.3, "What is the median of 12, 3, 8, 15, 6, 10?", "9", "11.5", "8", "12"],
  ["data", 0.1, "In a pie chart of 60 pupils, 15 walk to school. What angle is their slice?", "90°", "15°", "25°", "60°"],
  ["data", 0.6, "Two fair coins are tossed. What is the probability of at least one head?", "3/4", "1/2", "1/4", "2/3"],
  ["data", 1.0, "Five numbers have mean 12. A sixth raises the mean to 14. What is it?", "24", "16", "14", "26"],
  ["data", 1.3, "Two fair dice are rolled. What is the probability that they total 9?", "1/9", "1/6", "1/11", "1/12"],
  ["data", 1.9, "A bag has 4 red and 6 blue beads. Two are drawn without replacement. What is the probability that both are red?", "2/15", "4/25", "3/25", "7/19"],
  ["data", 2.3, "In how many ways can a team of 3 be chosen from 7 people?", "35", "21", "210", "343"],
];

const KEYS = ["A", "B", "C", "D"];

/** The sample items, each with the difficulty that only the simulated class knows. */
export const SAMPLE: { item: Item; difficulty: number }[] = QUESTIONS.map(
  ([topic, difficulty, stem, right, ...wrong], index) => {
    const place = hash53(stem) % KEYS.length;
    const options = wrong.toSpliced(place, 0, right).map((text, option) => ({ key: KEYS[option], text }));
    const metadata = { note: "A sample item. Its label, and the learners named simulated-…, are simulated." };
    return {
      item: { id: `${topic}-${(index % 10) + 1}`, stem, options, answer: KEYS[place], topics: [topic], metadata },
      difficulty,
    };
  },
);
