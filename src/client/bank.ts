import type { BankView, RecalibrationView } from "../api/banks.ts";
import type { Explanation } from "../coldstart/views/explanation.ts";
import type { ItemPatch, ItemsSaved, ItemView } from "../api/items.ts";
import type { LearnerStart, LearnerSummary, LearnerView } from "../api/learners.ts";
import type { NextReply, NextRequest } from "../api/next.ts";
import type { PredictorView } from "../coldstart/views/predictor.ts";
import type { Receipt, ResponseCheck } from "../api/responses.ts";
import type { SessionSummary, SessionView } from "../api/sessions.ts";
import type { BankScoring, Rescore } from "../coldstart/views/scoring.ts";
import type { ItemHistory, Overview, SearchPage, SearchQuery } from "../api/survey.ts";
import type { Item } from "../records/item.ts";
import type { LearnerResponse } from "../records/response.ts";
import type { Settings } from "../records/settings.ts";
import { batches } from "../api/batches.ts";
import { withIds } from "./response-ids.ts";
import { ItemwiseError, type Transport } from "./transport.ts";
import { WebhooksClient } from "./webhooks.ts";

/** An id in a path. A URL reads `.` and `..` as steps between folders, however they are written. */
function part(id: string): string {
  if (/^\.{0,2}$/.test(id)) throw new ItemwiseError(422, `A URL cannot carry the id ${JSON.stringify(id)}.`);
  return encodeURIComponent(id);
}

function queryOf(fields: Record<string, string | number | undefined>): string {
  const given = Object.entries(fields).filter(([, value]) => value !== undefined);
  return `?${given.map(([name, value]) => `${name}=${encodeURIComponent(value!)}`).join("&")}`;
}

function responseSize({ id, learner, item, answer }: Partial<LearnerResponse>): number {
  return `${id}${learner}${item}${answer}`.length;
}

/** One bank. Lists of any length are sent in as many requests as they need. */
export class BankClient {
  readonly webhooks: WebhooksClient;
  private readonly path: string;

  constructor(
    private readonly transport: Transport,
    readonly name: string,
  ) {
    this.path = `/v1/banks/${part(name)}`;
    this.webhooks = new WebhooksClient(transport, `${this.path}/webhooks`);
  }

  /** Makes the bank, or changes the settings that are given. */
  configure(settings: Partial<Settings> = {}): Promise<BankView> {
    return this.send("PUT", "", settings);
  }

  status(): Promise<BankView> {
    return this.send("GET", "");
  }

  delete(): Promise<void> {
    return this.transport.remove(this.path);
  }

  /** Starts a refit from the stored responses. `status` shows how it stands. */
  recalibrate(): Promise<RecalibrationView> {
    return this.send("POST", "/recalibrate");
  }

  async submit(items: Item | readonly Item[]): Promise<ItemsSaved> {
    const total = { created: 0, updated: 0, unchanged: 0 };
    for (const batch of batches([items].flat(), (item) => JSON.stringify(item).length)) {
      const saved = await this.send<ItemsSaved>("POST", "/items", batch);
      for (const count of ["created", "updated", "unchanged"] as const) total[count] += saved[count];
    }
    return total;
  }

  item(id: string): Promise<ItemView> {
    return this.send("GET", `/items/${part(id)}`);
  }

  items({ traces = false } = {}): AsyncGenerator<ItemView> {
    return this.list("items", `&traces=${traces}`);
  }

  search(query: Partial<SearchQuery> = {}): Promise<SearchPage> {
    return this.send("GET", `/search${queryOf(query)}`);
  }

  overview(topic?: string): Promise<Overview> {
    return this.send("GET", `/overview${queryOf({ topic })}`);
  }

  /** On a long log, ask again until `progress` is 1. */
  history(id: string): Promise<ItemHistory> {
    return this.send("GET", `/items/${part(id)}/history`);
  }

  change(id: string, patch: ItemPatch): Promise<ItemView> {
    return this.send("PATCH", `/items/${part(id)}`, patch);
  }

  retire(id: string): Promise<ItemView> {
    return this.send("DELETE", `/items/${part(id)}`);
  }

  /** How the scoring jobs stand, and the tokens that they have spent. */
  scoring(): Promise<BankScoring> {
    return this.send("GET", "/scoring");
  }

  /** Scores items again, and says how many. */
  async rescore(items: Rescore = "failed"): Promise<number> {
    return (await this.send<{ queued: number }>("POST", "/scoring", { items })).queued;
  }

  explanation(id: string): Promise<Explanation> {
    return this.send("GET", `/items/${part(id)}/explanation`);
  }

  predictor(): Promise<PredictorView> {
    return this.send("GET", "/predictor");
  }

  /** Takes the parsed file that `itemwise train` wrote, or null to remove the one that was uploaded. */
  uploadPredictor(model: object | null): Promise<PredictorView> {
    return model ? this.send("PUT", "/predictor", model) : this.send("DELETE", "/predictor");
  }

  /** Starts to retrain now. `predictor` shows how it stands. */
  retrain(): Promise<PredictorView> {
    return this.send("POST", "/predictor/retrain");
  }

  /** Records responses. Look at `rejected`: a bad response does not make this throw. */
  respond(responses: LearnerResponse | readonly LearnerResponse[]): Promise<Receipt> {
    return withIds([responses].flat(), async (identified) => {
      const total: Receipt = { accepted: 0, duplicates: 0, rejected: [] };
      let sent = 0;
      for (const batch of batches(identified, responseSize)) {
        const receipt = await this.send<Receipt>("POST", "/responses", batch);
        total.accepted += receipt.accepted;
        total.duplicates += receipt.duplicates;
        for (const { index, detail } of receipt.rejected) total.rejected.push({ index: sent + index, detail });
        sent += batch.length;
      }
      return total;
    });
  }

  /** What the bank would do with each of these responses, were it sent alone. Nothing is stored. */
  async check(responses: readonly LearnerResponse[]): Promise<ResponseCheck[]> {
    const all: ResponseCheck[] = [];
    for (const batch of batches(responses, responseSize))
      all.push(...(await this.send<{ checks: ResponseCheck[] }>("POST", "/responses/check", batch)).checks);
    return all;
  }

  responses(): AsyncGenerator<LearnerResponse> {
    return this.list("responses");
  }

  next(request: NextRequest = {}): Promise<NextReply> {
    return withIds(request.response ? [request.response] : [], ([response]) =>
      this.send("POST", "/next", { ...request, response }),
    );
  }

  learner(id: string): Promise<LearnerView> {
    return this.send("GET", `/learners/${part(id)}`);
  }

  learners(): AsyncGenerator<LearnerSummary> {
    return this.list("learners");
  }

  /** Starts new learners from a known ability, and says how many were new. */
  async startLearners(starts: readonly LearnerStart[]): Promise<number> {
    let created = 0;
    for (const batch of batches(starts))
      created += (await this.send<{ created: number }>("POST", "/learners", batch)).created;
    return created;
  }

  erase(learner: string): Promise<void> {
    return this.send("DELETE", `/learners/${part(learner)}`);
  }

  /** Every test's result, or those of the tests with one name. */
  sessions({ session }: { session?: string } = {}): AsyncGenerator<SessionSummary> {
    return this.list("sessions", session === undefined ? "" : `&session=${encodeURIComponent(session)}`);
  }

  session(learner: string, session: string): Promise<SessionView> {
    return this.send("GET", `/learners/${part(learner)}/sessions/${part(session)}`);
  }

  /** A token for one learner's browser. */
  token(request: {
    learner: string;
    session?: string;
    expires_in?: number;
  }): Promise<{ token: string; expires_at: string }> {
    return this.send("POST", "/tokens", request);
  }

  /** Calls any route of this bank, by the rest of its path. */
  send<Reply>(method: string, path: string, body?: unknown): Promise<Reply> {
    return this.transport.send(method, this.path + path, body);
  }

  private async *list<Entry>(name: string, query = ""): AsyncGenerator<Entry> {
    for (let cursor: string | null = ""; cursor !== null;) {
      const page: Record<string, unknown> = await this.send("GET", `/${name}?limit=1000&cursor=${cursor}${query}`);
      yield* page[name] as Entry[];
      cursor = page.cursor as string | null;
    }
  }
}
