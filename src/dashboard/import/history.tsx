import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { describeUndone } from "../../client/import/describe.ts";
import type { BankClient, ImportView } from "../../client/index.ts";
import { counted } from "../figures.ts";
import { firstOf } from "../parts/paging.tsx";
import { Confirm, ErrorNotice } from "../parts/notice.tsx";
import { Card } from "../parts/page.tsx";
import { usePoll } from "../hooks.ts";

const MOST_SHOWN = 50;

/** A bank's latest imports, each with the way to take it back. */
export function ImportHistory({ bank, onUndone }: { bank: BankClient; onUndone: () => void }): VNode | null {
  const { data: imports = [], error, reload } = usePoll(() => firstOf(bank.imports(), MOST_SHOWN), [], 5000);
  const [outcome, setOutcome] = useState("");
  const undo = async ({ id }: ImportView): Promise<void> => {
    setOutcome(describeUndone(await bank.undo(id)));
    reload();
    onUndone();
  };
  if (imports.length === 0) return <ErrorNotice error={error} />;
  return (
    <Card
      title="Earlier imports"
      note={`Into ${bank.name}. Undoing one takes back its responses and its changes to items.`}
    >
      {outcome && (
        <p class="notice good" role="status">
          {outcome}
        </p>
      )}
      <table>
        <thead>
          <tr>
            <th>File</th>
            <th>Changed</th>
            <th>Undo</th>
          </tr>
        </thead>
        <tbody>
          {imports.map((one) => (
            <tr key={one.id}>
              <th scope="row">
                {one.file ?? one.id} <span class="muted">{new Date(one.started_at).toLocaleString()}</span>
              </th>
              <td>
                {one.changed === undefined ? "Unfinished" : counted(one.changed, one.kind?.slice(0, -1) ?? "record")}
              </td>
              <td>
                {one.undone_at ? (
                  <span class="tag">Undone</span>
                ) : (
                  <Confirm label="Undo" sure="Take it back" work={() => undo(one)} />
                )}
              </td>
            </tr>
          ))}
        </tbody>
      </table>
    </Card>
  );
}
