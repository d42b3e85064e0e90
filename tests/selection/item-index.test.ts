import { randomLcg } from "d3-random";
import fc from "fast-check";
import { expect, test } from "vitest";
import { ItemTable, ROW_WIDTH } from "../../src/calibration/item-table.ts";
import { Pool } from "../../src/selection/pool.ts";
import type { Layout } from "../../src/selection/item-index.ts";

const layout: Layout = {
  rows: 2,
  scanUpTo: 0,
  row: (table, item) => Number(table.difficulty(item) > 1),
  position: (table, item) => table.difficulty(item),
};

test("after any changes, a topic's index holds exactly its servable items, nearest first", () => {
  const change = fc.record({
    item: fc.nat(30),
    b: fc.integer({ min: -40, max: 40 }).map((n) => n / 4 + 0.06),
    topics: fc.array(fc.nat(2), { maxLength: 3 }),
    servable: fc.option(fc.boolean()),
  });
  fc.assert(
    fc.property(fc.array(change, { maxLength: 120, size: "max" }), (changes) => {
      const table = new ItemTable();
      const pool = new Pool(table);
      const servables = new Set<number>();
      for (const { item, b, topics, servable } of changes) {
        table.setRow(item, new Float32Array(ROW_WIDTH).fill(b), 0);
        table.topics[item] = topics;
        if (servable === null) pool.moved(item);
        else pool.place(item, { servable, group: -1 });
        if (servable) servables.add(item);
        if (servable === false) servables.delete(item);
        pool.scope(layout, 1);
      }
      const found: number[] = [];
      pool.scope(layout, 1).index?.nearest(0, 5, 1000, () => true, randomLcg(0.5), found);
      const expected = [...servables].filter((item) => table.topics[item].includes(1) && table.difficulty(item) <= 1);
      expect(found.toSorted((x, y) => x - y)).toEqual(expected.toSorted((x, y) => x - y));
      const positions = found.map((item) => Math.max(-7.9, table.difficulty(item)));
      expect(positions).toEqual(positions.toSorted((x, y) => y - x));
    }),
    { seed: 1, numRuns: 100 },
  );
});
