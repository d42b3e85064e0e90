export type ProblemStatus = 400 | 401 | 403 | 404 | 405 | 409 | 413 | 422 | 429 | 500 | 503 | 507;

/** A refusal that the caller should read. The message names the field and the fix. */
export class Problem extends Error {
  // Own properties survive a call between objects; the class does not.
  readonly problemStatus: ProblemStatus;

  constructor(
    status: ProblemStatus,
    detail: string,
    readonly retrySeconds?: number,
  ) {
    super(detail);
    this.problemStatus = status;
  }
}

/** A refusal as the client and the library throw it, with its status and detail. The status is 0 if there was no reply. */
export class ItemwiseError extends Error {
  override readonly name = "ItemwiseError";
  /** Whether an earlier try of the same call may have taken effect. */
  retried = false;

  constructor(
    readonly status: number,
    detail: string,
    options?: ErrorOptions,
  ) {
    super(detail, options);
  }
}

export function isProblem(error: unknown): error is Problem {
  return error instanceof Error && "problemStatus" in error;
}

/** For work in the background, which has no caller to tell. That its bank was deleted meanwhile is no fault. */
export function logUnlessGone(error: unknown): void {
  if (!isProblem(error) || error.problemStatus !== 404) console.error(error);
}

export function bankGone(): Problem {
  return new Problem(404, "This bank has been deleted. Make it again with PUT /v1/banks/{bank}.");
}

export function wrongKey(): Problem {
  return new Problem(401, "This key is wrong or has been revoked.");
}

export function wrongToken(): Problem {
  return new Problem(401, "This learner token is wrong, has expired or has been ended. Ask your server for a new one.");
}

export function noSuchLearner(): Problem {
  return new Problem(404, "This bank has no such learner.");
}

export function noSuchSession(): Problem {
  return new Problem(404, "This learner has no such session. Reading the learner lists theirs.");
}
