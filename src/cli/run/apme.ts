import { randomLcg } from "d3-random";
import { armProbabilities, studyBandit } from "../../calibration/apme/bandit.ts";
import { armsOf } from "../../calibration/apme/arms.ts";
import { counted } from "../../records/text.ts";
import { InputError } from "../../records/input-error.ts";
import { readResponses } from "../../formats/read.ts";
import { readAttempts, readCountTable } from "../apme/read-paper.ts";
import type { ApmeOptions } from "../commands/apme.ts";
import { nameOf, peekFile } from "../read-file.ts";
import { progress } from "../progress.ts";
import { table } from "../table.ts";

/** The scale of the paper's figures for JEE, whose counts have no times. */
const COUNTS_ALPHA = 100_000;
/** A count table has a row an item, so a larger file holds responses. */
const COUNTS_BYTES = 4 * 1024 * 1024;

export async function runApme(path: string, options: ApmeOptions): Promise<void> {
  const { scaling, steps, runs, seed } = options;
  const file = nameOf(path);
  const { start, complete, source } = await peekFile(path, COUNTS_BYTES, options);
  const counts = complete ? readCountTable(start, file) : undefined;
  const paper = counts ?? (await readAttempts(readResponses(file, source, options)));
  const alpha = options.alpha ?? (counts ? COUNTS_ALPHA : 1);
  const { arms: all, timed, untimed } = armsOf(paper, alpha);
  if (all.length === 0) throw new InputError("has no scored responses.", { file });
  if (!timed) console.error("There are no times, so every response counts as one second.");
  if (untimed > 0) console.error(`Left out ${counted(untimed, "response")} with no time.`);

  const arms = all.toSorted((first, second) => second.responses - first.responses).slice(0, options.items);
  const chances = armProbabilities(
    arms.map(({ psi }) => psi ?? 0),
    scaling,
  );
  const bar = progress("Running the bandit", runs);
  const study = studyBandit(chances, options, randomLcg(seed), (done) => bar.update(done));
  bar.stop();
  if (options.plots !== undefined)
    await (await import("../apme/figures.ts")).writeFigures(options.plots, arms, chances, study);

  const played = new Map(
    arms.map(({ id }, arm) => [
      id,
      { probability: chances[arm], learned: study.learned[arm], pulls: study.pulls[arm] },
    ]),
  );
  const items = all.map(({ id, responses, mean, sd, psi }) => ({
    id,
    responses,
    apme: { mean, sd, psi },
    arm: played.get(id) ?? null,
  }));
  const { r2, rmse, oneRun } = study;
  const modulator = -paper.lowestMarks;
  if (options.json) {
    const bandit = { arms: arms.length, scaling, steps, runs, seed, r2, rmse, one_run: oneRun };
    return console.log(JSON.stringify({ alpha, modulator, timed, bandit, items }));
  }
  const rows = items
    .toSorted((first, second) => second.apme.mean - first.apme.mean)
    .map(({ id, responses, apme: { mean, sd, psi }, arm }) => [
      id,
      responses,
      mean,
      sd,
      psi,
      arm?.probability,
      arm?.learned,
      arm && Math.round(arm.pulls),
    ]);
  console.log(table(["item", "responses", "mean η", "sd η", "ψ", "chance", "learned", "pulls"], rows, 4));
  console.log(
    `\nη = ${alpha} × (marks + ${modulator}) / seconds. ${counted(arms.length, "arm")}, ${scaling} scaling, ${counted(steps, "step")} a run.\n`,
  );
  console.log(
    table(
      ["learned from", "R²", "RMSE"],
      [
        [`${counted(runs, "run")} together`, r2, rmse],
        ["one run", oneRun.r2, oneRun.rmse],
      ],
      4,
    ),
  );
}
