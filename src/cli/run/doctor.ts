import { diagnose, type Diagnosis } from "../../inference/reasoner/diagnose.ts";
import { withDefaults } from "../../records/default-settings.ts";
import { InputError } from "../../records/input-error.ts";
import type { ReasonerOptions } from "../reasoner-options.ts";
import { FIXES, reasonerFor } from "../reasoner-settings.ts";
import { printable } from "../table.ts";

function describe({ model, checks, tokens, seconds }: Diagnosis): string {
  const lines = checks.map(
    ({ ok, found, change }) => `  ${ok ? "ok     " : "change "} ${found}${change ? ` ${change}` : ""}`,
  );
  if (tokens !== null) {
    const budget = withDefaults({}).daily_tokens;
    lines.push(
      `  This item cost ${tokens} tokens and ${seconds.toFixed(1)} s, so a bank's default daily_tokens covers about ` +
        `${Math.floor(budget / tokens).toLocaleString("en")} like it. A harder or longer one costs more.`,
    );
  }
  return [model, ...lines].map(printable).join("\n");
}

export async function runDoctor(options: ReasonerOptions & { json?: boolean }): Promise<void> {
  const configured = reasonerFor(options);
  if (!configured) {
    throw new InputError(
      "No reasoner is configured. Set ITEMWISE_REASONER_URL, such as http://localhost:8000/v1, and ITEMWISE_REASONER_MODEL.",
    );
  }
  const fixes = { ...FIXES, busy: "Check ITEMWISE_REASONER_URL, and that the server is up" };
  const models: Diagnosis[] = [];
  for (const model of configured.models) models.push(await diagnose(configured, model, fixes));
  const works = models.every((one) => one.works);
  console.log(options.json ? JSON.stringify({ works, models }) : models.map(describe).join("\n\n"));
  if (!works) process.exitCode = 1;
}
