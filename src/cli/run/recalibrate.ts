import { counted } from "../../records/text.ts";
import { InputError } from "../../records/input-error.ts";
import { connected, statusWhen } from "../connect.ts";
import { progress } from "../progress.ts";
import type { BankOptions } from "../options.ts";

export async function runRecalibrate(options: BankOptions): Promise<void> {
  const { recalibration } = await connected(options, async (client) => {
    const bank = client.bank(options.bank);
    await bank.recalibrate();
    const started = Date.now();
    const bar = progress("Refitting; seconds:");
    return statusWhen(bank, (status) => {
      bar.update(Math.floor((Date.now() - started) / 1000));
      return status.recalibration?.state !== "running";
    }).finally(() => bar.stop());
  });
  const { state, detail, items = 0, responses = 0, converged } = recalibration!;
  if (state === "failed") throw new InputError(`The refit failed. ${detail}`);
  const counts = `${counted(items, "item")} from ${counted(responses, "response")}`;
  console.log(
    options.json ? JSON.stringify(recalibration) : `Refitted ${counts}${converged ? "" : ", short of convergence"}.`,
  );
}
