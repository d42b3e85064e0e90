import type { VNode } from "preact";
import { inPageWords } from "./fields.ts";

export interface BadRow {
  line: number;
  detail: string;
}

/** Rows that cannot be taken. Those with the same fault share an entry. */
export function BadRows({ rows }: { rows: BadRow[] }): VNode {
  return (
    <div class="scroll short" tabIndex={0}>
      <table class="bad-rows">
        <thead>
          <tr>
            <th>Line</th>
            <th>What is wrong</th>
          </tr>
        </thead>
        <tbody>
          {Array.from(new Set(rows.map(({ detail }) => detail)), (detail) => (
            <tr>
              <th scope="row">{rows.flatMap((row) => (row.detail === detail ? row.line : [])).join(", ")}</th>
              <td>{inPageWords(detail)}</td>
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}
