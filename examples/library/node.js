// Run it with `node examples/library/node.js`. A simulated pupil knows every table but that of 7.
import { openBank, progress } from "./tables.js";

let bank = openBank(undefined, { seed: 1 });
let reply = bank.next({ learner: "ada", content: true });

for (let answers = 1; answers <= 100 && !reply.done; answers++) {
  const [{ id, stem }] = reply.items;
  const [factor, table] = stem.split(" × ").map(Number);
  const answer = String(factor * table + (table === 7 && answers % 2 === 0 ? 1 : 0));
  reply = bank.next({ learner: "ada", response: { item: id, answer }, content: true });
  for (const topic of reply.mastered) console.log(`Answer ${answers}: mastered the ${topic}`);

  // A real program would write this text to a file, and read it when it next starts.
  if (answers === 50) bank = openBank(JSON.stringify(bank.snapshot()));
}

console.log(progress(bank, "ada").join("\n"));
