const DEEPEST = 32;

/** A value as JSON, without whatever lies very deep in it: JSON can be parsed to depths at which writing it overflows the stack. */
export function shallowJson(value: unknown): string {
  const depths = new Map<unknown, number>();
  return JSON.stringify(value, function (this: unknown, _key, inner: unknown) {
    if (typeof inner !== "object") return inner;
    const depth = (depths.get(this) ?? 0) + 1;
    depths.set(inner, depth);
    return depth > DEEPEST ? null : inner;
  });
}
