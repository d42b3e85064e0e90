import type { BankClient, Itemwise } from "../../../src/client/index.ts";
import { load } from "./load.ts";
import type { Traffic } from "./traffic.ts";

const SECONDS = 0.4;

/** The median milliseconds of each route on a stocked bank, one call at a time through the typed client. */
export async function timeRoutes(
  client: Itemwise,
  bank: BankClient,
  url: string,
  traffic: Traffic,
): Promise<Map<string, number>> {
  let made = 0;
  const get = (path: string) => (): Promise<unknown> => bank.send("GET", path);
  const learner = (): string => traffic.response().learner;
  const item = (): string => traffic.response().item;
  const many = <Entry>(make: () => Entry): Entry[] => Array.from({ length: 1000 }, make);
  const statement = (): object => ({
    id: crypto.randomUUID(),
    actor: { account: { homePage: "https://school.example", name: learner() } },
    verb: { id: "http://adlnet.gov/expapi/verbs/answered" },
    object: { id: item(), definition: { type: "http://adlnet.gov/expapi/activities/cmi.interaction" } },
    result: { success: true },
  });
  const event = (): object => ({
    id: `urn:uuid:${crypto.randomUUID()}`,
    eventTime: new Date().toISOString(),
    type: "GradeEvent",
    action: "Graded",
    object: {
      id: `urn:uuid:${crypto.randomUUID()}`,
      type: "Attempt",
      assignee: learner(),
      assignable: { id: item(), type: "AssessmentItem" },
    },
    generated: { id: `urn:uuid:${crypto.randomUUID()}`, type: "Score", scoreGiven: 1, maxScore: 1 },
  });
  const exam = client.bank("exam");
  await exam.configure({ mode: "assessment" });
  await traffic.stock(exam);
  await exam.next({ learner: "sitter" });

  const calls: Record<string, () => Promise<unknown>> = {
    "GET /health": async () => (await fetch(`${url}/health`)).json(),
    "GET /openapi.json": async () => (await fetch(`${url}/openapi.json`)).json(),
    "GET banks": () => client.banks(),
    "GET bank": () => bank.status(),
    "PUT bank": () => bank.configure({ target_success: made++ % 2 ? 0.7 : 0.75 }),
    "POST next": () => bank.next({ learner: learner() }),
    "POST next, with a response": () => bank.next({ response: traffic.response() }),
    "POST next, in a test": () => exam.next({ learner: learner() }),
    "POST responses, 1": () => bank.respond(traffic.response()),
    "POST responses, 1,000": () => bank.respond(many(() => traffic.response())),
    "POST xapi, 1,000": () => bank.send("POST", "/xapi/statements", many(statement)),
    "POST caliper, 1,000": () => bank.send("POST", "/caliper", { data: many(event) }),
    "GET responses, 1,000": get("/responses?limit=1000"),
    "POST items, 1": () => bank.submit({ id: item(), metadata: { made: made++ } }),
    "POST items, 1,000": () => bank.submit(many(() => ({ id: item(), metadata: { made: made++ } }))),
    "GET items, 1,000": get("/items?limit=1000"),
    "GET item": () => bank.item(item()),
    "PATCH item": () => bank.change(item(), { label: made++ }),
    "DELETE item": () => bank.retire(item()),
    "GET learners, 1,000": get("/learners?limit=1000"),
    "POST learners, 1,000": () =>
      bank.startLearners(many(() => ({ learner: `new-${made++}`, ability: { mean: 0, sd: 1 } }))),
    "GET learner": get("/learners/learner-0"),
    "GET session": () => exam.session("sitter", "default"),
    "DELETE learner": () => bank.erase(learner()),
    "POST tokens": () => bank.token({ learner: learner() }),
    "POST and DELETE key": async () =>
      client.revokeKey((await client.createKey({ bank: bank.name, scope: "read" })).id),
    "GET scoring": () => bank.scoring(),
    "GET predictor": () => bank.predictor(),
    "GET webhooks": get("/webhooks"),
  };
  const times = new Map<string, number>();
  for (const [name, call] of Object.entries(calls)) {
    const before = (await bank.status()).responses;
    await call();
    if (/^POST (responses|xapi|caliper)/.test(name) && (await bank.status()).responses === before)
      throw new Error(`${name} took no response.`);
    times.set(name, (await load(1, SECONDS, call)).medianMs);
  }
  return times;
}
