import { once } from "node:events";
import { connect, createServer, type AddressInfo, type Socket } from "node:net";
import { pipeline } from "node:stream/promises";
import type { Workerd } from "./start.ts";

export interface OnDemand {
  /** On loopback. */
  address: string;
  stop(): Promise<void>;
}

/** An address that is there at once. Its workerd is started by the first connection, and again if it has died. */
export async function onDemand(start: () => Promise<Workerd>): Promise<OnDemand> {
  let starting: Promise<Workerd> | undefined;
  let running: Workerd | undefined;
  const forget = (): void => (starting = running = undefined);

  async function launch(): Promise<Workerd> {
    try {
      running = await start();
      void running.ended.then(forget);
      return running;
    } catch (error) {
      forget();
      console.error((error as Error).message);
      throw error;
    }
  }

  async function relay(caller: Socket): Promise<void> {
    const { hostname, port } = new URL((await (starting ??= launch())).url);
    await pipeline(caller, connect({ host: hostname, port: Number(port), noDelay: true }), caller);
  }

  const server = createServer({ noDelay: true }, (caller) => {
    // The caller sees the connection drop, and tries again.
    caller.on("error", () => {});
    relay(caller).catch(() => caller.destroy());
  });
  await once(server.listen(0, "127.0.0.1").unref(), "listening");
  return {
    address: `127.0.0.1:${(server.address() as AddressInfo).port}`,
    async stop() {
      server.close();
      // One that is still starting may be in the middle of a download, which nobody should have to wait for.
      if (starting && !running) setImmediate(() => process.exit());
      await running?.stop();
    },
  };
}
