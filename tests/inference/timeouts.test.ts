/** Replies are written in this process, so that they keep step with the timers however busy the machine is. */
import { afterEach, describe, beforeEach, expect, test, vi } from "vitest";
import { Connection } from "../../src/inference/reasoner/connection.ts";
import type { Endpoint } from "../../src/inference/reasoner/endpoint.ts";
import { Reasoner } from "../../src/inference/reasoner/reasoner.ts";
import { TokenBudget } from "../../src/inference/reasoner/token-budget.ts";
import { delta } from "../support/fake-reasoner.ts";

/** Writes one reply, piece by piece. The reply ends when this does. */
type Writer = (write: (text: string) => void, signal: AbortSignal) => Promise<void>;

const never = () => new Promise<void>(() => {});
const pause = (seconds: number) => new Promise((resolve) => setTimeout(resolve, 1000 * seconds));

/** After a wait, so many characters in each of so many seconds. */
const writes =
  (characters: number, seconds: number, wait = 0): Writer =>
  async (write, signal) => {
    await pause(wait);
    for (let second = 0; second < seconds && !signal.aborted; second++) {
      write("a".repeat(characters));
      await pause(1);
    }
  };

/** Answers its nth request with the nth writer. */
function endpointOf(writers: Writer[]): Endpoint {
  return {
    identity: "",
    async send(_, signal) {
      const body = new ReadableStream<string>({
        start(stream) {
          signal.addEventListener("abort", () => stream.error(signal.reason));
          const send = (data: string) => signal.aborted || stream.enqueue(`data: ${data}\n\n`);
          void writers.shift()!((content) => send(JSON.stringify(delta({ content }))), signal).then(() =>
            send("[DONE]"),
          );
        },
      });
      return new Response(body.pipeThrough(new TextEncoderStream()), {
        headers: { "content-type": "text/event-stream" },
      });
    },
  };
}

describe("with a timeout of 120 s", () => {
  beforeEach(() => void vi.useFakeTimers());
  afterEach(() => void vi.useRealTimers());

  /** Sends a request for each writer at once. Gives how each ended, and after how many seconds. */
  async function outcomes(...writers: Writer[]) {
    const connection = new Connection(endpointOf([...writers]), 120_000);
    const began = Date.now();
    const ends = writers.map(async () => {
      const reply = connection.ask({ model: "m", prompt: "Why?", maxTokens: 50_000 });
      const end = await reply.then(
        () => "whole",
        ({ fault }) => fault,
      );
      return [end, Math.round((Date.now() - began) / 1000)];
    });
    await vi.advanceTimersByTimeAsync(1_000_000);
    return Promise.all(ends);
  }

  test("a request in the server's queue is not given up while another is being written", async () => {
    expect(await outcomes(writes(100, 300), writes(100, 10, 300))).toEqual([
      ["whole", 300],
      ["whole", 310],
    ]);
  });

  test("a reply that trickles is given up, and so is one that hangs behind it", async () => {
    // At a token for three characters, its deadline t is 120 × (1 + t / 3 / 512), or 130 s.
    expect(await outcomes(writes(1, 900), never)).toEqual([
      ["slow", 130],
      ["slow", 250],
    ]);
  });

  test("a request that hangs is given up although a later one keeps being written", async () => {
    expect(await outcomes(never, writes(100, 300))).toEqual([
      ["slow", 120],
      ["whole", 300],
    ]);
  });
});

function solve(writers: Writer[], budget?: TokenBudget) {
  const clock = { now: () => 0, sleep: async () => {} };
  const reasoner = new Reasoner({ endpoint: endpointOf(writers), timeoutMs: 10, maxTokens: 1000, budget, clock });
  return reasoner.solve({ stem: "Why?" }, { model: "m", profile: "direct" });
}

test.each<[string, Writer]>([
  ["never answers", never],
  ["hangs part-way", (write) => (write("Half"), never())],
])("an endpoint that %s is asked again, and the fragment is not kept", async (_, first) => {
  expect((await solve([first, async (write) => write("Because.")])).trace.text).toBe("Because.");
});

test("a model that thinks in silence is charged what was set aside, and is asked three times", async () => {
  const [budget, unused] = [new TokenBudget(), [never, never, never, never]];
  await expect(solve(unused, budget)).rejects.toMatchObject({ fault: "slow" });
  expect(unused).toHaveLength(1);
  expect(budget.spent).toBeGreaterThan(3000);
});
