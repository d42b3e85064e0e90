import { expect, test } from "vitest";
import { SpillingTable } from "../../src/cli/spilling-table.ts";
import { hash53 } from "../../src/records/hash.ts";

test("keys in memory and on every level of the file keep their own counts", () => {
  const table = new SpillingTable(100, 2);
  const counts = new Map<number, number>();
  for (let n = 0; n < 20_000; n++) {
    const key = hash53(String(hash53(String(n)) % 5000));
    expect(table.update(key, (count) => count + 1, 0)).toBe(counts.get(key) ?? 0);
    counts.set(key, (counts.get(key) ?? 0) + 1);
  }
  expect(counts.size).toBeGreaterThan(4000);
});
