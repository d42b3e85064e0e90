/** Named numbers that lie side by side in a typed array. One view is moved from record to record, to spare allocation. */
type View<Name extends string> = Record<Name, number> & {
  /** Moves the view to the record that starts at `offset`. */
  seek(numbers: Numbers, offset?: number): View<Name>;
  numbers: Numbers;
  offset: number;
};

type Numbers = Float32Array | Float64Array;

export interface Layout<Name extends string> {
  width: number;
  /** Where each field lies in a record. */
  at: Readonly<Record<Name, number>>;
  /** A new view, at first of a record of its own that holds zeros. */
  view: () => View<Name>;
}

/** The layout of records with these fields, in this order. */
export function layout<const Name extends string>(names: readonly Name[]): Layout<Name> {
  class Cursor {
    numbers: Numbers = new Float64Array(names.length);
    offset = 0;

    seek(numbers: Numbers, offset = 0): this {
      this.numbers = numbers;
      this.offset = offset;
      return this;
    }
  }
  names.forEach((name, index) =>
    Object.defineProperty(Cursor.prototype, name, {
      get(this: Cursor): number {
        return this.numbers[this.offset + index];
      },
      set(this: Cursor, value: number): void {
        this.numbers[this.offset + index] = value;
      },
    }),
  );
  return {
    width: names.length,
    at: Object.fromEntries(names.map((name, index) => [name, index])) as Record<Name, number>,
    view: () => new Cursor() as unknown as View<Name>,
  };
}
