/** Work that pauses now and then, so that its caller can let other things run. */
export type Steps<Result> = Generator<void, Result>;

/** Roughly how many responses are handled between two pauses. */
export const STEP_RESPONSES = 1 << 16;

/** Calls `work` on ranges that cover 0 to `count`, and pauses after each. */
export function* inRanges(count: number, work: (from: number, to: number) => void): Steps<void> {
  for (let from = 0; from < count; from += STEP_RESPONSES) {
    work(from, Math.min(count, from + STEP_RESPONSES));
    yield;
  }
}

/** Calls `work` on 0 to `count`, and pauses whenever it has handled enough. It returns how many responses it handled. */
export function* inTurn(count: number, work: (index: number) => number): Steps<void> {
  let index = 0;
  const step = (): void => {
    for (let handled = 0; index < count && handled < STEP_RESPONSES; index++) handled += 1 + work(index);
  };
  while (index < count) {
    step();
    yield;
  }
}
