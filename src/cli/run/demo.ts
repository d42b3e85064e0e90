import { setTimeout as sleep } from "node:timers/promises";
import { Itemwise } from "../../client/index.ts";
import { SAMPLE } from "../demo/sample-bank.ts";
import { COURSE, COURSE_SETTINGS } from "../demo/sample-course.ts";
import { simulateTerm } from "../demo/simulated-term.ts";
import { SimulatedClass } from "../demo/simulated-class.ts";
import { showcase } from "../demo/showcase.ts";
import { startLocalServer } from "../local-server.ts";
import type { ServeOptions } from "../options.ts";

const [BANK, COURSE_BANK] = ["demo", "course"];
const TURN_MS = 100;
/** A demo left running does not fill the disk: the class goes home after an hour. */
const TURNS = 36_000;
/** The first turns are taken at full speed, so that the dashboard has something to show at once. */
const HEAD_START = 2400;
/** The longest that the class waits for the items to be scored. */
const SCORING_MS = 30_000;

/** On loopback, the key that the server made for itself goes in the fragment, which a browser never sends. */
function dashboardAddress(url: string, key: string): string {
  const loopback = /^(127(\.\d+){3}|localhost|\[::1\])$/.test(new URL(url).hostname);
  const signedIn = loopback && !process.env.ITEMWISE_API_KEY;
  return `${url}/#${new URLSearchParams({ bank: BANK, ...(signedIn && { key }) }).toString()}`;
}

export async function runDemo(options: ServeOptions): Promise<void> {
  const { url, key, stopping, ended } = await startLocalServer(options, { dashboard: false });
  const client = new Itemwise({ url, key, retries: 0 });
  const [bank, course] = [client.bank(BANK), client.bank(COURSE_BANK)];
  try {
    const { items, responses } = await bank.configure();
    if (items === 0) await bank.submit(SAMPLE.map(showcase));
    const untaught = !(await client.banks()).includes(COURSE_BANK);
    if (untaught) {
      await course.configure(COURSE_SETTINGS);
      await course.submit(COURSE.map(({ item }) => item));
    }
    if (!options.json)
      console.log(
        `Bank "${BANK}": ${SAMPLE.length} school-maths items with simulated labels, answered live by simulated learners. Ctrl-C stops it.\n` +
          `Bank "${COURSE_BANK}": a course that two simulated classes took over six weeks. See its Learners page.\n` +
          `Dashboard: ${dashboardAddress(url, key)}`,
      );
    // Priors come first, so that they can be compared with what the class goes on to find.
    const latest = Date.now() + SCORING_MS;
    while (Date.now() < latest && (await bank.scoring()).jobs.queued > 0) await sleep(TURN_MS);
    const simulated = new SimulatedClass(bank);
    const practise = async (): Promise<void> => {
      for (let turn = 0; turn < TURNS && !stopping.aborted; turn++)
        await Promise.all([simulated.turn(), responses + turn < HEAD_START || sleep(TURN_MS)]);
    };
    await Promise.all([practise(), untaught && simulateTerm(course, stopping)]);
  } catch (error) {
    // Ctrl-C reaches workerd too, and its connection may break before the signal is seen here.
    await sleep(TURN_MS);
    if (!stopping.aborted) console.error(`The simulated class has stopped. ${(error as Error).message}`);
  }
  await ended;
}
