/** Where in a user's file a fault lies. */
export interface Place {
  file: string;
  line?: number;
}

/** A fault in what the user gave. Its message says where, what, and what to do, and is shown without a stack trace. */
export class InputError extends Error {
  override readonly name = "InputError";

  constructor(cause: string, place?: Place) {
    super(place ? `${place.file}${place.line === undefined ? "" : `, line ${place.line}`}: ${cause}` : cause);
  }
}
