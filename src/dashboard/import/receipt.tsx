import type { VNode } from "preact";
import type { ImportResult } from "../../client/import-file.ts";
import { count, counted } from "../figures.ts";
import { Card } from "../parts/page.tsx";
import { href } from "../place.ts";
import { BadRows } from "./bad-rows.tsx";

/** What became of an import. It is stored as the import goes, so one that has no `result` was cut short. */
export interface Receipt {
  file: string;
  bank: string;
  records: number;
  skipped: number;
  sent: number;
  result?: ImportResult;
  cause?: string;
}

export function ReceiptCard({ receipt }: { receipt: Receipt }): VNode {
  const { file, bank, records, skipped, sent, result, cause } = receipt;
  const open = <a href={href({ bank })}>Open {bank}</a>;
  if (!result)
    return (
      <Card title="The import did not finish" note={`${file}, into ${bank}`}>
        <p class="notice bad" role="alert">
          It stopped after {count(sent)} of {counted(records, "record")}. {cause} Import the file again: only the rest
          is added.
        </p>
      </Card>
    );
  const { accepted, duplicates, rejected, rejections } = result;
  const title = rejected === 0 ? "Imported" : accepted > 0 ? "Imported in part" : "Nothing was imported";
  return (
    <Card title={title} note={`${file}, into ${bank}`}>
      <p class={`notice ${rejected === 0 ? "good" : accepted > 0 ? "warn" : "bad"}`} role="status">
        <span>
          {count(accepted)} taken, {count(duplicates)} already there, {count(rejected)} rejected.
          {skipped > 0 && ` ${count(skipped)} in the file were skipped.`}
        </span>
        {open}
      </p>
      {rejected > 0 && <BadRows rows={rejections} />}
      {rejected > rejections.length && <p class="muted">And {count(rejected - rejections.length)} more.</p>}
    </Card>
  );
}
