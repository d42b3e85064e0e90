/** Scores under default settings on fixed items, for populations that the bank has to find: npx tsx scripts/evaluate/score-prior.ts DATA */
import { randomLcg, randomNormal } from "d3-random";
import { table } from "../../src/cli/table.ts";
import { mean } from "../../src/maths/statistics.ts";
import { Z_90 } from "../../src/maths/gaussian.ts";
import { candidate, rasch, readTcals, sit } from "./tests/sittings.ts";

const PEOPLE = 1000;

const random = randomLcg(0.9);
const rows = Object.entries({ TCALS: readTcals(process.argv[2]), Rasch: rasch }).flatMap(([name, items]) =>
  [-2, -1, 0, 1, 2].map((centre) => {
    const abilities = Array.from({ length: PEOPLE }, randomNormal.source(random)(centre, 1));
    const people = abilities.map((ability) => candidate(items, ability, random));
    const sessions = sit(items, people, {}, random);
    const errors = sessions.map(({ ability }, person) => ability.mean - abilities[person]);
    const cover = mean(sessions.map(({ ability }, person) => Number(Math.abs(errors[person]) < Z_90 * ability.sd)));
    const { prior } = sessions.at(-1)!;
    return [name, centre, mean(errors), cover, mean(errors.slice(0, 100)), prior!.mean, prior!.sd];
  }),
);
console.log(table(["bank", "mean", "bias", "cover", "bias of the first 100", "last prior's mean", "and sd"], rows));
