import { html, raw } from "hono/html";
import type { Fit } from "../../../calibration/batch/fit.ts";
import { analyseItems, cronbachAlpha, type ItemAnalysis } from "../../../calibration/batch/item-analysis.ts";
import { mean, quantile } from "../../../maths/statistics.ts";
import { counted, grouped } from "../../../records/text.ts";
import { type CalibratedItem, type Calibration, clearestDif } from "../calibration.ts";
import type { Choice, ResponseDetails } from "../response-details.ts";
import { curveChart, precisionChart, scaleChart } from "./charts.ts";

/** Escaped markup. The `html` tag escapes whatever else is put into it. */
type Markup = ReturnType<typeof html>;
type Entry = CalibratedItem & ItemAnalysis & { number: number };

const MOST_CARDS = 300;
const MOST_ROWS = 5000;
const MOST_CHOICES = 8;

const fixed = (value: number, digits = 2): string =>
  Number.isFinite(value) ? value.toFixed(digits).replace(/^-(?=[0.]+$)/, "") : "–";
const withError = (value: number, sd: number): string =>
  sd > 0 ? `${fixed(value)}\u00a0±\u00a0${fixed(sd)}` : fixed(value);
const percent = (share: number): string => `${fixed(100 * share, 0)}%`;

/** The item analysis as one page, with no scripts and no outside requests. */
export function reportPage(file: string, calibration: Calibration, fit: Fit, details: ResponseDetails): string {
  const analyses = analyseItems(
    fit,
    calibration.items.map(({ parameters }) => parameters),
  );
  const entries = calibration.items.map((item, number): Entry => ({
    ...item,
    ...analyses[number],
    number,
  }));
  const needsLook = ({ flags, responses }: Entry): number => Number(flags.length > 0 && responses >= 10);
  const byPriority = entries.toSorted((x, y) => needsLook(y) - needsLook(x) || y.responses - x.responses);
  const shown = (most: number): Entry[] =>
    byPriority.slice(0, most).sort((x, y) => needsLook(y) - needsLook(x) || x.number - y.number);
  const cards = shown(MOST_CARDS);
  const limit = (most: number): string =>
    entries.length > most
      ? `Of ${grouped(entries.length)} items, these are ${grouped(most)}: the flagged, then the most answered.`
      : "Flagged items come first.";
  const page = html`<!doctype html>
    <html lang="en">
      <head>
        <meta charset="utf-8" />
        <meta name="viewport" content="width=device-width, initial-scale=1" />
        <meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'" />
        <title>Item analysis: ${file}</title>
        ${raw(`<style>${STYLE}</style>`)}
      </head>
      <body>
        <h1>Item analysis</h1>
        <p class="note">
          ${file}, fitted by Itemwise with the ${calibration.model.toUpperCase()} model. Log likelihood
          ${fixed(calibration.log_likelihood)}.
        </p>
        ${calibration.warnings.map((warning) => html`<p class="flag">${warning}</p>`)} ${overview(calibration, fit)}
        <div class="charts">${raw(scaleChart(calibration))}${raw(precisionChart(calibration))}</div>
        ${calibration.cohorts.length > 0 && cohortSection(calibration)}
        <h2>Items</h2>
        <p class="note">
          ${limit(MOST_ROWS)} ± is one standard error. Correlation is between an item's score and the ability shown on
          the others. Infit and outfit are near 1 where the model fits; above about 1.3, responses are more erratic than
          it expects. Gap is how far mean scores lie from the curve, beyond chance; with a few hundred responses, 0.1 is
          a poor fit.
        </p>
        ${itemTable(shown(MOST_ROWS), new Set(cards))}
        <h2>Observed against expected</h2>
        <p class="note">
          ${limit(MOST_CARDS)} The line is the model. Dots are the mean scores of learners grouped by their ability on
          the other items, with two standard errors either way.
        </p>
        <div class="cards">${cards.map((entry) => card(entry, fit, details))}</div>
      </body>
    </html>`;
  return String(page as string);
}

function overview(calibration: Calibration, fit: Fit): Markup {
  const { alpha, items } = cronbachAlpha(fit);
  const figures = [
    ["Responses", grouped(calibration.responses)],
    ["Learners", grouped(calibration.learners)],
    ["Items", grouped(calibration.items.length)],
    ["Flagged", grouped(calibration.items.filter(({ flags }) => flags.length > 0).length)],
    ["Reliability of scores", fixed(calibration.reliability)],
    ...(Number.isNaN(alpha) ? [] : [[`Cronbach's α (${items} items that all met)`, fixed(alpha)]]),
  ];
  return html`<dl>
    ${figures.map(
      ([name, value]) =>
        html`<div>
          <dt>${name}</dt>
          <dd>${value}</dd>
        </div>`,
    )}
  </dl>`;
}

function cohortSection({ cohorts, items }: Calibration): Markup {
  const rows = cohorts.map(({ cohort, learners, mean: centre, sd }) => [
    cohort,
    grouped(learners),
    fixed(centre),
    fixed(sd),
  ]);
  const unfair = items.filter(({ flags }) => flags.some(({ kind }) => kind === "dif")).length;
  return html`<h2>Cohorts</h2>
    <p class="note">
      The first cohort is the reference. An item's DIF (differential item functioning) is how many logits harder it is
      for a cohort than for other learners of the same ability. Its Mantel-Haenszel delta is above 0 where it favours
      that cohort. DIF is flagged on ${counted(unfair, "item")}.
    </p>
    <div class="scroll" tabindex="0" role="region" aria-label="Cohorts">
      ${tableOf(["Cohort", "Learners", "Mean", "SD"], rows)}
    </div>`;
}

function difCell(entry: Entry): string {
  const dif = clearestDif(entry);
  return dif ? `${withError(dif.size, dif.sd)} (${dif.cohort})` : "–";
}

function tableOf(header: string[], rows: (string | Markup)[][]): Markup {
  return html`<table>
    <thead>
      <tr>
        ${header.map((name) => html`<th scope="col">${name}</th>`)}
      </tr>
    </thead>
    <tbody>
      ${rows.map(
        (row) =>
          html`<tr>
            ${row.map((cell) => html`<td>${cell}</td>`)}
          </tr>`,
      )}
    </tbody>
  </table>`;
}

function itemTable(entries: Entry[], carded: Set<Entry>): Markup {
  const guessing = entries.some((entry) => entry.guessing > 0);
  const dif = entries.some((entry) => entry.dif.length > 0);
  const weighted = entries.some((entry) => entry.weight !== 1);
  const header = [
    "Item",
    "Responses",
    "Mean score",
    "Difficulty",
    "Discrimination",
    ...(guessing ? ["Guessing"] : []),
    ...(weighted ? ["Weight"] : []),
    "Correlation",
    "Infit",
    "Outfit",
    "Gap",
    ...(dif ? ["DIF", "Delta"] : []),
    "Flags",
  ];
  const rows = entries.map((entry) => [
    carded.has(entry) ? html`<a href="#item-${entry.number}">${entry.id}</a>` : entry.id,
    grouped(entry.responses),
    percent(entry.facility),
    withError(entry.difficulty.mean, entry.difficulty.sd),
    withError(entry.discrimination, entry.discrimination_sd),
    ...(guessing ? [withError(entry.guessing, entry.guessing_sd)] : []),
    ...(weighted ? [fixed(entry.weight)] : []),
    fixed(entry.correlation),
    fixed(entry.infit),
    fixed(entry.outfit),
    fixed(entry.gap),
    ...(dif ? [difCell(entry), fixed(clearestDif(entry)?.delta ?? NaN)] : []),
    html`<span class="flag"
      >${[...new Set(entry.flags.map(({ kind }) => kind.replaceAll("_", " ")))].join(", ")}</span
    >`,
  ]);
  return html`<div class="scroll" tabindex="0" role="region" aria-label="Items">${tableOf(header, rows)}</div>`;
}

function card(entry: Entry, fit: Fit, details: ResponseDetails): Markup {
  const seconds = details.seconds.get(entry.number);
  const choices = details.choices.get(entry.number);
  const [low, median, high] = seconds ? [0.25, 0.5, 0.75].map((share) => fixed(quantile(seconds, share), 1)) : [];
  return html`<article id="item-${entry.number}">
    <h3>${entry.id}</h3>
    <p class="note">
      Difficulty ${fixed(entry.difficulty.mean)}, discrimination
      ${fixed(entry.discrimination)}${entry.fixed && " (anchor)"}
    </p>
    ${raw(curveChart(entry.parameters, entry.groups, fit.population))}
    ${seconds && html`<p class="note">Median time ${median} s; half took ${low} to ${high} s.</p>`}
    ${entry.flags.map(({ detail }) => html`<p class="flag">${detail}</p>`)}
    ${choices && choiceTable(choices, entry.responses, fit)}
  </article>`;
}

function choiceTable(choices: Map<string, Choice>, responses: number, fit: Fit): Markup {
  const rows = [...choices]
    .sort(([, x], [, y]) => y.learners.length - x.learners.length)
    .slice(0, MOST_CHOICES)
    .map(([answer, { learners, credit }]) => [
      answer || "(omitted)",
      percent(learners.length / responses),
      percent(credit / learners.length),
      fixed(mean(learners.map((learner) => fit.ability(learner).mean))),
    ]);
  return tableOf(["Answer", "Chose it", "Credit", "Mean ability"], rows);
}

const STYLE = `
:root { color-scheme: light dark; --page: #fff; --text: #1b1e23; --soft: #59616d; --line: #dde1e7; --model: #2459c4; --seen: #b8500a; --flag: #b3261e }
@media (prefers-color-scheme: dark) {
  :root { --page: #15181d; --text: #e6e9ee; --soft: #a0a8b5; --line: #333a45; --model: #85aeff; --seen: #ffab66; --flag: #ff9a91 }
}
body { background: var(--page); color: var(--text); font: 15px/1.5 system-ui, sans-serif; max-width: 1100px; margin: 0 auto; padding: 24px; overflow-wrap: anywhere }
h2 { margin-top: 36px }
h3, article p { margin: 4px 0 }
a { color: var(--model) }
.note, dt { color: var(--soft); font-size: 13px }
.flag { color: var(--flag) }
dl { display: flex; flex-wrap: wrap; gap: 12px 40px }
dd { margin: 0; font-size: 24px }
.charts, .cards { display: grid; gap: 16px; grid-template-columns: repeat(auto-fit, minmax(min(320px, 100%), 1fr)) }
.cards { grid-template-columns: repeat(auto-fill, minmax(min(320px, 100%), 1fr)) }
article { border: 1px solid var(--line); border-radius: 8px; padding: 12px; break-inside: avoid }
article:target { outline: 2px solid var(--model) }
.scroll { overflow: auto; max-height: 70vh }
table { border-collapse: collapse; width: 100%; font-size: 13px; font-variant-numeric: tabular-nums }
th, td { padding: 3px 8px; border-bottom: 1px solid var(--line); text-align: right; overflow-wrap: normal }
th:first-child, td:first-child { text-align: left; overflow-wrap: anywhere; min-width: 5em }
thead th { position: sticky; top: 0; background: var(--page) }
@media print { .scroll { max-height: none } }
`;
