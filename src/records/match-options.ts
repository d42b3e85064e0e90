interface Option {
  key: string;
  text: string;
}

/** Options seldom move and change at once, so keeping a letter counts for this much likeness. */
const SAME_KEY = 0.3;
/** An option that has neither an old one's letter nor this much of its text is a new option. */
const LEAST_LIKENESS = 0.5;
const COMPARED_CHARACTERS = 200;

/** How often each character and each pair of neighbours occurs. */
function grams(text: string): { counts: Map<string, number>; total: number } {
  const start = text.slice(0, COMPARED_CHARACTERS).toLowerCase();
  const counts = new Map<string, number>();
  for (const length of [1, 2]) {
    for (let at = 0; at + length <= start.length; at++) {
      const gram = start.slice(at, at + length);
      counts.set(gram, (counts.get(gram) ?? 0) + 1);
    }
  }
  return { counts, total: Math.max(1, 2 * start.length - 1) };
}

/** Dice's coefficient, 2·|a ∩ b| / (|a| + |b|). */
function likeness(a: ReturnType<typeof grams>, b: ReturnType<typeof grams>): number {
  let shared = 0;
  for (const [gram, count] of a.counts) shared += Math.min(count, b.counts.get(gram) ?? 0);
  return (2 * shared) / (a.total + b.total);
}

/** Pairs an edited item's options with their earlier selves: equal texts first, and then the most alike. */
export function matchOptions<Old extends Option>(options: Option[], previous: Old[]): Map<Option, Old> {
  const matched = new Map<Option, Old>();
  const free = new Set(previous);
  const pair = (option: Option, old: Old | undefined): void => {
    if (old && !matched.has(option) && free.delete(old)) matched.set(option, old);
  };
  for (const fields of [["text", "key"], ["text"]] as const) {
    for (const option of options) {
      const equal = [...free].find((old) => fields.every((field) => old[field] === option[field]));
      pair(option, equal);
    }
  }
  if (free.size === 0) return matched;

  const olds = [...free].map((old) => ({ old, oldGrams: grams(old.text) }));
  const pairs = options.flatMap((option) => {
    if (matched.has(option)) return [];
    const own = grams(option.text);
    return olds.flatMap(({ old, oldGrams }) => {
      const alike = likeness(own, oldGrams);
      if (old.key === option.key) return { option, old, fit: alike + SAME_KEY };
      return alike < LEAST_LIKENESS ? [] : { option, old, fit: alike };
    });
  });
  for (const { option, old } of pairs.toSorted((a, b) => b.fit - a.fit)) pair(option, old);
  return matched;
}
