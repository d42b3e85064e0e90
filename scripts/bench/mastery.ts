/** `next` under the mastery policy beside plain practice, with 1,000 topics, and the time of a class's table. */
import { randomLcg } from "d3-random";
import { type BankClient, Itemwise, type NextReply } from "../../src/client/index.ts";
import { statusWhen } from "../../src/cli/connect.ts";
import { load, poster } from "./support/load.ts";
import { KEY, withWorker } from "./support/workers.ts";

const [ITEMS_EACH, LEARNERS, ROUNDS, SECONDS] = [20, 200, 3, 3];
const random = randomLcg(0.5);
const range = (length: number): number[] => Array.from({ length }, (_, at) => at);
const median = (values: number[]): number => values.sort((one, other) => one - other)[values.length >> 1];

/** A class in which everyone has met the first hundred topics. */
async function stock(bank: BankClient, topics: number): Promise<void> {
  const prerequisites = Object.fromEntries(range(topics - 10).map((topic) => [`t${topic + 10}`, [`t${topic}`]]));
  await bank.configure({ prerequisites });
  await bank.submit(
    range(topics * ITEMS_EACH).map((item) => ({
      id: `q${item}`,
      topics: [`t${item % topics}`],
      parameters: { b: 2 * random() - 2 },
    })),
  );
  for (const learner of range(LEARNERS))
    await bank.respond(
      range(100).map((item) => ({
        learner: `u${learner}`,
        item: `q${item}`,
        correct: random() < 0.8,
        cohort: "class",
      })),
    );
  await statusWhen(bank, ({ pending, refit }) => pending === 0 && refit.state === "idle");
}

await withWorker("wrangler.toml", async ({ url }) => {
  const client = new Itemwise({ url, key: KEY });
  await stock(client.bank("class"), 100);
  const times: number[] = [];
  for (let call = 0; call < 9; call++) {
    const began = performance.now();
    const headers = { authorization: `Bearer ${KEY}` };
    const text = await (await fetch(`${url}/v1/banks/class/learners?cohort=class&topics=true`, { headers })).text();
    times.push(performance.now() - began);
    if ((JSON.parse(text) as { learners: unknown[] }).learners.length !== LEARNERS)
      throw new Error("The table is short.");
  }
  console.log(`A class of ${LEARNERS} by 100 topics: ${median(times).toFixed(0)} ms`);

  const bank = client.bank("course");
  await stock(bank, 1000);
  const post = poster(url, KEY);
  const served: (string | undefined)[] = [];
  let calls = 0;
  async function turn(): Promise<void> {
    const learner = calls++ % LEARNERS;
    const response = served[learner] && { id: `r${calls}`, item: served[learner], correct: random() < 0.8 };
    const reply = await post("/v1/banks/course/next", JSON.stringify({ learner: `u${learner}`, response }));
    served[learner] = (JSON.parse(reply) as NextReply).items[0]?.id;
  }
  const rates = { thompson: [] as number[], mastery: [] as number[] };
  for (let round = 0; round < ROUNDS; round++)
    for (const policy of ["thompson", "mastery"] as const) {
      await bank.configure({ policy });
      rates[policy].push((await load(16, SECONDS, turn)).rate);
    }
  const [plain, course] = [median(rates.thompson), median(rates.mastery)];
  console.log(
    `Answer and next, a second: practice ${plain.toFixed(0)}, mastery ${course.toFixed(0)}, ratio ${(course / plain).toFixed(2)}`,
  );
});
