/** The same fields without those that are undefined, so that a record has only what its file gave. */
export function defined<T extends object>(fields: T): T {
  const given = {} as T;
  for (const name in fields) if (fields[name] !== undefined) given[name] = fields[name];
  return given;
}

const DEEPEST = 32;

/**
 * A value as JSON with its keys in order, so that equal values give equal text. What lies very deep is left out, as
 * JSON can be parsed to depths at which writing it would overflow the stack.
 */
export function canonicalJson(value: unknown, depth = 0): string {
  if (typeof value !== "object" || value === null) return JSON.stringify(value ?? null);
  if (depth === DEEPEST) return "null";
  if (Array.isArray(value)) return `[${value.map((inner) => canonicalJson(inner, depth + 1)).join()}]`;
  const fields = Object.entries(value).map(
    ([key, inner]) => `${JSON.stringify(key)}:${canonicalJson(inner, depth + 1)}`,
  );
  return `{${fields.sort().join()}}`;
}
