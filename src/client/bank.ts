import type { BankView, RecalibrationView } from "../api/banks.ts";
import type { Explanation, PredictorView } from "../coldstart/views.ts";
import type { ImportNote, ImportView, Undone } from "../api/imports.ts";
import type { ItemPatch, ItemsSaved, ItemView } from "../api/items.ts";
import type {
  CohortList,
  LearnerHistory,
  LearnerQuery,
  LearnerStart,
  LearnerSummary,
  LearnerView,
  Merged,
  Pair,
  Predictions,
} from "../api/learners.ts";
import type { NextReply, NextRequest } from "../api/next.ts";
import type { Receipt, ResponseCheck, ResponseName, VoidReceipt } from "../api/responses.ts";
import type { SessionSummary, SessionView } from "../api/sessions.ts";
import type { BankScoring, Rescore } from "../api/scoring.ts";
import type { ItemHistory, Overview, SearchPage, SearchQuery } from "../api/browse.ts";
import type { Item } from "../records/item.ts";
import type { LearnerResponse } from "../records/response.ts";
import type { Settings } from "../records/settings.ts";
import { batches } from "../api/requests.ts";
import { withIds } from "./response-ids.ts";
import { ItemwiseError, type Transport } from "./transport.ts";
import { WebhooksClient } from "./webhooks.ts";

/** An id in a path. A URL reads `.` and `..` as steps between folders, however they are written. */
function part(id: string): string {
  if (/^\.{0,2}$/.test(id)) throw new ItemwiseError(422, `A URL cannot carry the id ${JSON.stringify(id)}.`);
  return encodeURIComponent(id);
}

function queryOf(fields: Record<string, string | number | boolean | undefined>): string {
  const given = Object.entries(fields).filter(([, value]) => value !== undefined);
  return given.length === 0
    ? ""
    : `?${given.map(([name, value]) => `${name}=${encodeURIComponent(value!)}`).join("&")}`;
}

function responseSize({ id, learner, item, answer, variant, metadata }: Partial<LearnerResponse>): number {
  return `${id}${learner}${item}${answer}${variant}${JSON.stringify(metadata)}`.length;
}

/** Names the import that a call is part of, so that undoing the import takes it back. */
interface PartOf {
  importId?: string;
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

  async submit(items: Item | readonly Item[], { importId }: PartOf = {}): Promise<ItemsSaved> {
    const total = { created: 0, updated: 0, unchanged: 0 };
    for (const batch of batches([items].flat(), (item) => JSON.stringify(item).length)) {
      const saved = await this.send<ItemsSaved>("POST", `/items${queryOf({ import: importId })}`, batch);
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

  /** Removes an item and all its responses, for good. */
  remove(id: string): Promise<void> {
    return this.send("POST", `/items/${part(id)}/remove`);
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

  /** Records responses. Look at `rejected`: a bad response does not make this throw. With `replace`, a new outcome takes the place of a stored one. */
  respond(
    responses: LearnerResponse | readonly LearnerResponse[],
    { replace, importId }: PartOf & { replace?: boolean } = {},
  ): Promise<Receipt> {
    const path = `/responses${queryOf({ replace, import: importId })}`;
    return withIds([responses].flat(), async (identified) => {
      const total: Receipt = { accepted: 0, duplicates: 0, rejected: [] };
      let sent = 0;
      for (const batch of batches(identified, responseSize)) {
        const receipt = await this.send<Receipt>("POST", path, batch);
        total.accepted += receipt.accepted;
        total.duplicates += receipt.duplicates;
        if (replace) total.replaced = (total.replaced ?? 0) + receipt.replaced!;
        for (const { index, detail } of receipt.rejected) total.rejected.push({ index: sent + index, detail });
        if (receipt.ignored) total.ignored = [...new Set([...(total.ignored ?? []), ...receipt.ignored])];
        sent += batch.length;
      }
      return total;
    });
  }

  /** What the bank would do with each of these responses, were it sent alone. Nothing is stored. */
  async check(
    responses: readonly LearnerResponse[],
    { replace }: { replace?: boolean } = {},
  ): Promise<ResponseCheck[]> {
    const all: ResponseCheck[] = [];
    for (const batch of batches(responses, responseSize))
      all.push(
        ...(await this.send<{ checks: ResponseCheck[] }>("POST", `/responses/check${queryOf({ replace })}`, batch))
          .checks,
      );
    return all;
  }

  /** Has responses stop counting. Look at `rejected` for those that the bank does not have. */
  async void(responses: ResponseName | readonly ResponseName[]): Promise<VoidReceipt> {
    const total: VoidReceipt = { voided: 0, duplicates: 0, rejected: [] };
    const names = [responses].flat().map(({ learner, item, id, at }) => ({ learner, item, id, at }));
    let sent = 0;
    for (const batch of batches(names, responseSize)) {
      const receipt = await this.send<VoidReceipt>("POST", "/responses/void", batch);
      total.voided += receipt.voided;
      total.duplicates += receipt.duplicates;
      for (const { index, detail } of receipt.rejected) total.rejected.push({ index: sent + index, detail });
      sent += batch.length;
    }
    return total;
  }

  /** Every stored response, or those of one learner or to one item. */
  responses({ learner, item }: { learner?: string; item?: string } = {}): AsyncGenerator<LearnerResponse> {
    return this.list("responses", queryOf({ learner, item }).replace("?", "&"));
  }

  /** Newest first. */
  imports(): AsyncGenerator<ImportView> {
    return this.list("imports");
  }

  /** Begins an import under an id of your own, or says how it ended. */
  noteImport(id: string, note: ImportNote = {}): Promise<ImportView> {
    return this.send("PUT", `/imports/${part(id)}`, note);
  }

  /** Takes back an import: by default the latest that has not been undone. */
  async undo(id?: string): Promise<Undone> {
    if (id !== undefined) return this.send("POST", `/imports/${part(id)}/undo`);
    for await (const latest of this.imports()) if (!latest.undone_at) return this.undo(latest.id);
    throw new ItemwiseError(404, "This bank has no import to undo.");
  }

  next(request: NextRequest = {}): Promise<NextReply> {
    return withIds(request.response ? [request.response] : [], ([response]) =>
      this.send("POST", "/next", { ...request, response }),
    );
  }

  /** The chance of a right answer for each pair, now or at the time `at`. Nothing is stored. */
  async predict(pairs: readonly Pair[], { at }: { at?: string } = {}): Promise<Predictions["predictions"]> {
    const all: Predictions["predictions"] = [];
    for (const batch of batches(pairs))
      all.push(...(await this.send<Predictions>("POST", "/predict", { pairs: batch, at })).predictions);
    return all;
  }

  learner(id: string, { at }: { at?: string } = {}): Promise<LearnerView> {
    return this.send("GET", `/learners/${part(id)}${queryOf({ at })}`);
  }

  /** With `topics`, each learner comes with their mastery of every topic. */
  learners(query: Pick<LearnerQuery, "cohort" | "topics" | "at"> = {}): AsyncGenerator<LearnerSummary> {
    return this.list("learners", queryOf(query).replace("?", "&"));
  }

  learnerHistory(id: string): Promise<LearnerHistory> {
    return this.send("GET", `/learners/${part(id)}/history`);
  }

  /** Puts a learner in these cohorts, and in no others. */
  setCohorts(id: string, cohorts: readonly string[]): Promise<LearnerView> {
    return this.send("PATCH", `/learners/${part(id)}`, { cohorts });
  }

  async cohorts(): Promise<CohortList["cohorts"]> {
    return (await this.send<CohortList>("GET", "/cohorts")).cohorts;
  }

  /** Starts new learners from a known ability, and says how many were new. */
  async startLearners(starts: readonly LearnerStart[], { importId }: PartOf = {}): Promise<number> {
    let created = 0;
    for (const batch of batches(starts))
      created += (await this.send<{ created: number }>("POST", `/learners${queryOf({ import: importId })}`, batch))
        .created;
    return created;
  }

  /** Gives a learner the responses and tests of another id, which then goes. */
  merge(learner: string, from: string): Promise<Merged> {
    return this.send("POST", `/learners/${part(learner)}/merge`, { from });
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
