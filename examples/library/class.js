// Run it with `node examples/library/class.js LEARNERS ITEMS ANSWERS`. A simulated class practises on items that the
// bank knows nothing about, and the bank's estimates are compared with the truth.
import { createBank, restoreBank } from "itemwise/core";

const [learners = 30, items = 40, answers = 30] = process.argv.slice(2).map(Number);

let state = 1;
const random = () => (state = (state * 48271) % 2147483647) / 2147483647;
const normal = () => Math.sqrt(-2 * Math.log(random())) * Math.cos(2 * Math.PI * random());
const mean = (values) => values.reduce((sum, value) => sum + value) / values.length;

const abilities = Array.from({ length: learners }, normal);
const difficulties = Array.from({ length: items }, normal);

// The clock stands still, as these learners forget nothing.
const bank = createBank({}, { seed: 1, clock: () => 0 });
bank.submit(difficulties.map((_, item) => ({ id: String(item) })));

const [, practiceMs] = timed(() => {
  const asked = [];
  for (let turn = 0; turn <= answers; turn++)
    for (const [learner, ability] of abilities.entries()) {
      const item = asked[learner];
      const response = item && { item, correct: random() < 1 / (1 + Math.exp(difficulties[item] - ability)) };
      asked[learner] = bank.next({ learner: String(learner), response }).items[0].id;
    }
});
const [, refitMs] = timed(() => bank.refit());
const [saved, savingMs] = timed(() => JSON.stringify(bank.snapshot()));
const [copy, restoringMs] = timed(() => restoreBank(JSON.parse(saved), { clock: () => 0 }));

const { responses } = copy.status();
console.log(`${responses} responses, at ${(practiceMs / responses).toFixed(2)} ms each`);
console.log(`Difficulty: ${compared(difficulties, (id) => copy.item(id).difficulty)}`);
console.log(`Ability: ${compared(abilities, (id) => copy.learner(id).ability)}`);
console.log(`A refit takes ${refitMs.toFixed(0)} ms`);
console.log(
  `A snapshot has ${(saved.length / 1e6).toFixed(1)} MB. Saving takes ${savingMs.toFixed(0)} ms, and restoring ${restoringMs.toFixed(0)} ms`,
);

function timed(work) {
  const start = performance.now();
  return [work(), performance.now() - start];
}

/** The bank's zero is the average of its own learners, so the truth is moved to match. */
function compared(truths, estimateOf) {
  const zero = mean(abilities);
  const pairs = truths.map((truth, index) => ({ truth: truth - zero, estimate: estimateOf(String(index)) }));
  const rmse = Math.sqrt(mean(pairs.map(({ truth, estimate }) => (estimate.mean - truth) ** 2)));
  const covered = mean(pairs.map(({ truth, estimate }) => Math.abs(estimate.mean - truth) < 1.645 * estimate.sd));
  return `RMSE ${rmse.toFixed(2)}, and ${(100 * covered).toFixed(0)}% of the 90% intervals hold the truth`;
}
