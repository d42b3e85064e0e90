import type { BankList } from "../api/banks.ts";
import type { Act, ActPage, KeyInfo } from "../api/admin.ts";
import { BankClient } from "./bank.ts";
import { Transport, type TransportOptions } from "./transport.ts";

/** A client for Node, browsers and Workers. */
export class Itemwise {
  private readonly transport: Transport;

  constructor(options: TransportOptions) {
    this.transport = new Transport(options);
  }

  bank(name: string): BankClient {
    return new BankClient(this.transport, name);
  }

  async banks(): Promise<string[]> {
    return (await this.access()).banks;
  }

  /** The banks that this key can read, and what it may do in them. */
  async access(): Promise<{ banks: string[]; scope: BankList["scope"] }> {
    const { banks, scope } = await this.transport.send<BankList>("GET", "/v1/banks");
    return { banks: banks.map(({ bank }) => bank), scope };
  }

  /** Makes a server's key. It is not tried again, as a lost reply would leave a key that nobody has seen. */
  createKey(request: Pick<KeyInfo, "bank" | "scope">): Promise<KeyInfo & { key: string }> {
    return this.transport.send("POST", "/v1/keys", request, false);
  }

  async keys(): Promise<KeyInfo[]> {
    return (await this.transport.send<{ keys: KeyInfo[] }>("GET", "/v1/keys")).keys;
  }

  /** The record of administrative acts, newest first. */
  async *audit(): AsyncGenerator<Act> {
    for (let cursor: string | null = ""; cursor !== null;) {
      const page: ActPage = await this.transport.send("GET", `/v1/audit?limit=1000&cursor=${cursor}`);
      yield* page.acts;
      cursor = page.cursor;
    }
  }

  revokeKey(id: string): Promise<void> {
    return this.transport.remove(`/v1/keys/${encodeURIComponent(id)}`);
  }
}
