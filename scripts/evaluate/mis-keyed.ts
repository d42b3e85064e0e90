/** How many mis-keyed items are flagged by their 100th response, in simulation: npx tsx scripts/evaluate/mis-keyed.ts */
import { randomLcg } from "d3-random";
import { table } from "../../src/cli/table.ts";
import { flagRates, runMisKeyedBank } from "./mis-keyed-bank.ts";

const BANKS = 15;

const random = randomLcg(0.6);
const rows = [false, true].flatMap((adaptive) =>
  [true, false].map((answers) => {
    const verdicts = Array.from({ length: BANKS }, () => runMisKeyedBank({ adaptive, answers }, random)).flat();
    const { caught, named, falseAlarms } = flagRates(verdicts);
    return [
      adaptive ? "adaptive" : "at random",
      answers ? "answers" : "scores",
      caught,
      answers ? named : null,
      falseAlarms,
    ];
  }),
);
console.log(table(["Items served", "bank sees", "mis-keyed flagged", "right option named", "sound flagged"], rows));
