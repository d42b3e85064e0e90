import { setTimeout as sleep } from "node:timers/promises";
import { Itemwise } from "../../client/index.ts";
import { SAMPLE } from "../demo/sample-bank.ts";
import { SimulatedClass } from "../demo/simulated-class.ts";
import { startLocalServer } from "../local-server.ts";
import type { ServeOptions } from "../server-options.ts";

const BANK = "demo";
const TURN_MS = 100;
/** A demo left running does not fill the disk: the class goes home after an hour. */
const TURNS = 36_000;

export async function runDemo(options: ServeOptions): Promise<void> {
  const { url, key, stopping, ended } = await startLocalServer(options);
  const bank = new Itemwise({ url, key, retries: 0 }).bank(BANK);
  try {
    if ((await bank.configure()).items === 0) await bank.submit(SAMPLE.map(({ item }) => item));
    if (!options.json)
      console.log(
        `Bank "${BANK}": ${SAMPLE.length} school-maths items, answered live by simulated learners. Ctrl-C stops it.`,
      );
    const simulated = new SimulatedClass(bank);
    for (let turn = 0; turn < TURNS && !stopping.aborted; turn++) await Promise.all([simulated.turn(), sleep(TURN_MS)]);
  } catch (error) {
    if (!stopping.aborted) console.error(`The simulated class has stopped. ${(error as Error).message}`);
  }
  await ended;
}
