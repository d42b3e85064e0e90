import type { Command } from "commander";
import { addServeOptions, type ServeOptions } from "../server-options.ts";

export function addServe(program: Command): void {
  addServeOptions(
    program.command("demo").description("serve, with a sample bank that a simulated class answers live"),
  ).action(async (options: ServeOptions) => (await import("../run/demo.ts")).runDemo(options));
  addServeOptions(program.command("serve").description("run the service on this machine")).action(
    async (options: ServeOptions) => {
      const { startLocalServer } = await import("../local-server.ts");
      await (
        await startLocalServer(options)
      ).ended;
    },
  );
}
