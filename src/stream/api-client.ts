import { LAYOUT } from "../calibration/item-state.ts";
import { LONGEST_WAIT_MS, type EstimatePage, type LaneStates, type Changes, type BankOffsets } from "../api/stream.ts";
import { backOff } from "../pacing.ts";
import { InputError } from "../records/input-error.ts";
import { packFrame, unpackFrame, type Frame } from "../api/frame.ts";
import type { Scope } from "./scope.ts";

export interface ApiAddress {
  url: string;
  key: string;
}

type Query = Record<string, string | number>;

/** The bank is gone, the epoch has ended, or the server does not use Kafka. */
class Refusal {
  constructor(readonly detail: string) {}
}

/** The server will never take this request. */
export class BadRequest extends Error {}

const TIMEOUT_MS = LONGEST_WAIT_MS + 20_000;
const [FIRST_RETRY_MS, LAST_RETRY_MS] = [50, 1000];
const REFUSED_RETRY_MS = 2000;

/** The server as the stream calls it. Every call can be repeated, and is, for as long as the server is down. */
export class ApiClient {
  constructor(
    private readonly address: ApiAddress,
    private readonly scope: Scope,
    private readonly warn: (trouble: string) => void,
  ) {}

  async changes(cursor: string): Promise<Changes> {
    const changes = await this.insist<Changes>("GET", `/v1/stream?${search({ cursor, wait_ms: LONGEST_WAIT_MS })}`);
    if (changes.layout !== LAYOUT)
      throw new InputError(`The server at ${this.address.url} is another version of Itemwise. Run the same one here.`);
    return changes;
  }

  offsets(uid: string, cursor: string, waitMs: number): Promise<BankOffsets | undefined> {
    return this.json("GET", `/v1/stream/${uid}?${search({ cursor, wait_ms: waitMs })}`);
  }

  evidence(uid: string, shard: number, after: number): Promise<Frame<{ last: number }> | undefined> {
    return this.frame(`/v1/stream/${uid}/evidence?${search({ shard, after })}`);
  }

  lane(uid: string, epoch: string, lane: number): Promise<Frame<LaneStates> | undefined> {
    return this.frame(`/v1/stream/${uid}/states?${search({ epoch, lane })}`);
  }

  /** Gives the lanes that the bank has newer states for; undefined if it took none because the epoch has ended. */
  async feed(uid: string, header: LaneStates, states: Float64Array): Promise<number[] | undefined> {
    return (await this.json<{ behind: number[] }>("POST", `/v1/stream/${uid}/states`, packFrame(header, states)))
      ?.behind;
  }

  estimates(uid: string, since: number, from: number): Promise<EstimatePage | undefined> {
    return this.json("GET", `/v1/stream/${uid}/estimates?${search({ since, from })}`);
  }

  async renew(uid: string, ending: string): Promise<void> {
    await this.call("POST", `/v1/stream/${uid}/epochs?${search({ ending })}`);
  }

  /** Undefined on 404 or 409. */
  async json<Reply>(method: string, path: string, body?: BodyInit): Promise<Reply | undefined> {
    const reply = await this.call(method, path, body);
    return reply instanceof Refusal ? undefined : (JSON.parse(reply.toString()) as Reply);
  }

  /** Waits out a 404 or 409 too. */
  async insist<Reply>(method: string, path: string, body?: BodyInit): Promise<Reply> {
    for (; ; await this.scope.sleep(REFUSED_RETRY_MS)) {
      const reply = await this.call(method, path, body);
      if (!(reply instanceof Refusal)) return JSON.parse(reply.toString()) as Reply;
      this.warn(`${reply.detail} Waiting.`);
    }
  }

  private async frame<Header>(path: string): Promise<Frame<Header> | undefined> {
    const reply = await this.call("GET", path);
    return reply instanceof Refusal ? undefined : (unpackFrame(reply) as Frame<Header>);
  }

  private async call(method: string, path: string, body?: BodyInit): Promise<Buffer | Refusal> {
    const { url } = this.address;
    for (let failures = 0; ; failures++) {
      const { status, bytes } = await this.attempt(method, path, body);
      if (status >= 200 && status < 300) return bytes;
      const detail =
        status === 0 ? `Itemwise did not answer at ${url}.` : (detailIn(bytes) ?? `${url} answered ${status}.`);
      if (status === 404 || status === 409) return new Refusal(detail);
      if (status === 401 || status === 403) throw new InputError(`${detail} Check ITEMWISE_API_KEY.`);
      if (status >= 400 && status < 500 && status !== 408 && status !== 429) throw new BadRequest(detail);
      this.warn(`${detail} Trying again.`);
      await this.scope.sleep(backOff(failures, FIRST_RETRY_MS, LAST_RETRY_MS));
    }
  }

  private async attempt(method: string, path: string, body?: BodyInit): Promise<{ status: number; bytes: Buffer }> {
    const { url, key } = this.address;
    this.scope.signal.throwIfAborted();
    const cancel = new AbortController();
    const abort = (): void => cancel.abort();
    const timer = setTimeout(abort, TIMEOUT_MS);
    this.scope.onEnd(abort);
    try {
      const headers = { authorization: `Bearer ${key}` };
      const reply = await fetch(url.replace(/\/$/, "") + path, { method, headers, body, signal: cancel.signal });
      return { status: reply.status, bytes: Buffer.from(await reply.arrayBuffer()) };
    } catch {
      this.scope.signal.throwIfAborted();
      return { status: 0, bytes: Buffer.alloc(0) };
    } finally {
      clearTimeout(timer);
      this.scope.signal.removeEventListener("abort", abort);
    }
  }
}

function search(query: Query): string {
  return new URLSearchParams(query as Record<string, string>).toString();
}

function detailIn(problem: Buffer): string | undefined {
  try {
    return (JSON.parse(problem.toString()) as { detail?: string }).detail;
  } catch {
    return undefined;
  }
}
