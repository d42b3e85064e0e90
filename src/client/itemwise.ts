import type { KeyInfo } from "../api/keys.ts";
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
    const { banks } = await this.transport.send<{ banks: { bank: string }[] }>("GET", "/v1/banks");
    return banks.map(({ bank }) => bank);
  }

  /** Makes a server's key. It is not tried again, as a lost reply would leave a key that nobody has seen. */
  createKey(request: Pick<KeyInfo, "bank" | "scope">): Promise<KeyInfo & { key: string }> {
    return this.transport.send("POST", "/v1/keys", request, false);
  }

  async keys(): Promise<KeyInfo[]> {
    return (await this.transport.send<{ keys: KeyInfo[] }>("GET", "/v1/keys")).keys;
  }

  revokeKey(id: string): Promise<void> {
    return this.transport.remove(`/v1/keys/${encodeURIComponent(id)}`);
  }
}
