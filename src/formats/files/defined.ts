/** The same fields without those that are undefined, so that a record has only what its file gave. */
export function defined<T extends object>(fields: T): T {
  const given = {} as T;
  for (const name in fields) if (fields[name] !== undefined) given[name] = fields[name];
  return given;
}
