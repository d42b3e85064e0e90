/**
 * Whether a log's order is that of time. A file may have been sorted by score, by total or by item. A response's place then
 * shows how it went, and would pass for practice, for a drift, or for a weaker group of learners.
 */
import { layout } from "../codec/view.ts";
import { FORM_GROWTH, MOST_OUTGROWN, RANKED_CORRELATION, SEVERAL, SORTED_SHARES } from "../parameters.ts";

/** Counts of learners, by how their misses lie in some order of their responses. */
const RUNS = layout([
  // Those with both kinds of answer, and of those, how many have all their misses first, or last.
  "varied",
  "missesFirst",
  "missesLast",
  // The same for those with several of each.
  "mixed",
  "mixedMissesFirst",
]);

/** Sums over learners, for the correlation of their place in the log with their total score and their mean score. */
const PLACES = layout([
  "learners",
  "place",
  "placeSquares",
  "total",
  "totalSquares",
  "totalProducts",
  "mean",
  "meanSquares",
  "meanProducts",
  // Those who went on to items that the log had yet to name when they began.
  "outgrown",
]);

const ORDER_WIDTH = 2 * RUNS.width + PLACES.width;
/** Fewer learners than this can have any order by chance. */
const FEW_LEARNERS = 8;

/** One learner's responses, in the order of their dates. */
interface Responses {
  length: number;
  scoreAt(index: number): number;
  itemAt(index: number): number;
  /** Its place in the log, as a share of the log's length. */
  placeAt(index: number): number;
}

/** Names the sums, which add up over learners and shards. */
export class RowOrder {
  private readonly byDate = RUNS.view();
  private readonly byRow = RUNS.view();
  private readonly places = PLACES.view();

  constructor(readonly sums: Float64Array = new Float64Array(ORDER_WIDTH)) {
    this.byDate.seek(sums);
    this.byRow.seek(sums, RUNS.width);
    this.places.seek(sums, 2 * RUNS.width);
  }

  /** Whether a learner's responses, once put in the order of any dates, can be taken as given in that order. */
  get showsPractice(): boolean {
    return !isSorted(this.byDate);
  }

  /** Whether an item's responses are logged in an order that has nothing to do with their scores. */
  get showsDrift(): boolean {
    return this.showsPractice && !isSorted(this.byRow) && !this.ranks("mean");
  }

  /** Whether learners are logged as they came, so that the items in use when one began say which form they sat. */
  get showsForms(): boolean {
    const { outgrown, learners } = this.places;
    return this.showsDrift && !this.ranks("total") && outgrown <= MOST_OUTGROWN * learners;
  }

  /** `newestItem` is the highest item number that the log had named when the learner began. */
  add(responses: Responses, newestItem: number): void {
    const { places } = this;
    let [total, highest] = [0, 0];
    for (let index = 0; index < responses.length; index++) {
      total += responses.scoreAt(index);
      highest = Math.max(highest, responses.itemAt(index));
    }
    const [place, mean] = [responses.placeAt(0), total / responses.length];
    places.learners++;
    places.place += place;
    places.placeSquares += place * place;
    places.total += total;
    places.totalSquares += total * total;
    places.totalProducts += place * total;
    places.mean += mean;
    places.meanSquares += mean * mean;
    places.meanProducts += place * mean;
    places.outgrown += Number(1 + highest > FORM_GROWTH * (1 + newestItem));
    countRuns(this.byDate, responses, false);
    countRuns(this.byRow, responses, true);
  }

  /** Whether the log ranks its learners by this score, by Pearson's r = cov(place, score) / (sd(place)·sd(score)). */
  private ranks(score: "total" | "mean"): boolean {
    const { places } = this;
    const { learners, place, placeSquares } = places;
    const covariance = learners * places[`${score}Products`] - place * places[score];
    const variances =
      (learners * placeSquares - place ** 2) * (learners * places[`${score}Squares`] - places[score] ** 2);
    return learners >= FEW_LEARNERS && covariance ** 2 > RANKED_CORRELATION ** 2 * variances + 1e-6;
  }
}

type Runs = ReturnType<typeof RUNS.view>;

function countRuns(runs: Runs, responses: Responses, byRow: boolean): void {
  const misses = { count: 0, first: Infinity, last: 0 };
  const rights = { count: 0, first: Infinity, last: 0 };
  for (let index = 0; index < responses.length; index++) {
    const kind = responses.scoreAt(index) < 0.5 ? misses : rights;
    const place = byRow ? responses.placeAt(index) : index;
    kind.count++;
    kind.first = Math.min(kind.first, place);
    kind.last = Math.max(kind.last, place);
  }
  if (misses.count === 0 || rights.count === 0) return;
  runs.varied++;
  runs.missesFirst += Number(misses.last < rights.first);
  runs.missesLast += Number(rights.last < misses.first);
  if (Math.min(misses.count, rights.count) < SEVERAL) return;
  runs.mixed++;
  runs.mixedMissesFirst += Number(misses.last < rights.first);
}

function isSorted({ varied, missesFirst, missesLast, mixed, mixedMissesFirst }: Runs): boolean {
  const whole = varied >= FEW_LEARNERS && Math.max(missesFirst, missesLast) > SORTED_SHARES.varied * varied;
  return whole || (mixed >= FEW_LEARNERS && mixedMissesFirst > SORTED_SHARES.mixed * mixed);
}
