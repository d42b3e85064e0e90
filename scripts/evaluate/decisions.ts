/**
 * Pass and fail with only a cut set, beside the confidence-interval rule on the same simulated people:
 * npx tsx scripts/evaluate/decisions.ts DATA
 */
import { randomLcg, randomNormal } from "d3-random";
import { table } from "../../src/cli/table.ts";
import { mean } from "../../src/maths/statistics.ts";
import { sessionScore } from "../../src/selection/session.ts";
import { type Candidate, candidate, jsCatTests, rasch, readTcals, type Step, sit } from "./tests/sittings.ts";

const PEOPLE = 2000;
const LONGEST = 50;
const CUTS = [-2, -1, 0, 1, 2];

interface Outcome {
  length: number;
  pass: boolean;
  confident: boolean;
}

const random = randomLcg(0.7);
const normal = randomNormal.source(random)();
const BANKS = { TCALS: readTcals(process.argv[2]), Rasch: rasch };

/** The usual rule: stop once the score is `z` standard errors from the cut. */
function byInterval(steps: Step[], cut: number, z: number): Outcome {
  const at = steps.findIndex(({ score, sd }) => Math.abs(score - cut) >= z * sd);
  return { length: at < 0 ? steps.length : at + 1, pass: steps.at(at)!.score >= cut, confident: at >= 0 };
}

const share = (outcomes: Outcome[], counts: (outcome: Outcome, person: number) => boolean): number =>
  mean(outcomes.map((outcome, person) => Number(counts(outcome, person))));

const rows = Object.entries(BANKS).flatMap(([name, items]) => {
  const peer = jsCatTests(items, LONGEST);
  const draw = (ability: () => number): Candidate[] =>
    Array.from({ length: PEOPLE }, () => candidate(items, ability(), random));
  const everyone = draw(normal);
  const peerEveryone = everyone.map(peer);
  return CUTS.map((cut) => {
    const ours = (people: Candidate[]): Outcome[] =>
      sit(items, people, { stop: { cut }, score_prior: { mean: 0, sd: 1 } }, random).map((session) => {
        const { length, decision, reason } = sessionScore(session);
        return { length, pass: decision === "pass", confident: reason === "cut" };
      });
    const atCut = draw(() => cut);
    const peerAtCut = atCut.map(peer);
    /** The worst case: whichever side a candidate at the cut is really on, being sure of the other is wrong. */
    const risk = (outcomes: Outcome[]): number =>
      Math.max(...[true, false].map((side) => share(outcomes, ({ confident, pass }) => confident && pass === side)));
    const wrong = ({ pass }: Outcome, person: number): boolean => pass !== everyone[person].ability >= cut;
    const peerWith = (z: number, traces: Step[][]): Outcome[] => traces.map((steps) => byInterval(steps, cut, z));
    const length = (outcomes: Outcome[]): number => mean(outcomes.map((outcome) => outcome.length));

    const [mine, ownRisk] = [ours(everyone), risk(ours(atCut))];
    const sure = share(mine, ({ confident }) => confident);
    let z = 1.645;
    while (risk(peerWith(z, peerAtCut)) > ownRisk) z += 0.02;
    const [usual, tightened] = [peerWith(1.645, peerEveryone), peerWith(z, peerEveryone)];
    return [
      name,
      cut,
      sure,
      share(mine, (outcome, person) => outcome.confident && wrong(outcome, person)) / sure,
      share(ours(draw(() => cut - 0.7)), ({ pass }) => pass),
      ownRisk,
      share(mine, wrong),
      length(mine),
      length(tightened),
      share(tightened, wrong),
      risk(peerWith(1.645, peerAtCut)),
      share(usual, wrong),
      length(usual),
    ];
  });
});
const header = ["bank", "cut", "confident", "of which wrong", "pass from 0.7 below", "risk", "all wrong", "length"];
console.log(
  table([...header, "peer's length at that risk", "all wrong", "peer's risk at 95%", "all wrong", "length"], rows),
);
