import type { VNode } from "preact";
import { useEffect, useMemo, useState } from "preact/hooks";
import type { Itemwise } from "../../client/index.ts";
import { useAccess } from "../access.ts";
import { ChosenFile } from "../import/chosen-file.tsx";
import { ImportHistory } from "../import/history.tsx";
import { ReceiptCard, type Receipt } from "../import/receipt.tsx";
import { Icon } from "../parts/icons.tsx";
import { ErrorNotice } from "../parts/notice.tsx";
import { Heading } from "../parts/page.tsx";
import { adjust } from "../place.ts";
import { useAction, useStored } from "../hooks.ts";

/** Takes a file that is dropped anywhere on the page, which the browser would otherwise leave the page to open. */
function useDrop(onFile: (file: File) => void, busy: boolean): boolean {
  const [over, setOver] = useState(false);
  useEffect(() => {
    const listen = (event: DragEvent): void => {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      setOver(event.type === "dragover");
      if (event.type === "drop" && !busy) onFile(event.dataTransfer.files[0]);
    };
    const listening = new AbortController();
    for (const type of ["dragover", "dragleave", "drop"] as const) addEventListener(type, listen, listening);
    return () => listening.abort();
  }, [busy]);
  return over;
}

export function ImportPage({ client, current }: { client: Itemwise; current?: string }): VNode {
  const { banks, reload } = useAccess();
  const [chosen, setChosen] = useState<{ file: File; key: number }>();
  const [receipt, setReceipt] = useStored<Receipt>("", "receipt");
  const action = useAction();
  const take = (file: File): void => {
    setChosen({ file, key: performance.now() });
    setReceipt(undefined);
  };
  const over = useDrop(take, action.busy);
  const left = useMemo(() => new AbortController(), []);
  useEffect(() => () => left.abort(new Error("You left the page.")), []);
  const note = (next: Receipt): void => {
    setReceipt(next);
    if (!next.result && next.cause === undefined) return left.signal.throwIfAborted();
    reload();
    if (next.result) setChosen(undefined);
    if (next.sent > 0 && !left.signal.aborted) adjust({ bank: next.bank });
  };
  const choose = (input: HTMLInputElement): void => {
    if (input.files?.length) take(input.files[0]);
    // So that the same file can be chosen again once it is mended.
    input.value = "";
  };
  const lead =
    banks.length === 0
      ? "There is no bank yet. A file of items or responses makes one."
      : "The file is checked first. Nothing is stored until you say so.";
  return (
    <>
      <Heading title="Import a file" lead={lead} />
      {receipt && !action.busy && <ReceiptCard receipt={receipt} />}
      {action.busy && (
        <div class="notice">
          Importing. Keep this page open.
          <progress max={receipt?.records} value={receipt?.sent} aria-label="Importing" />
        </div>
      )}
      <ErrorNotice error={action.error} />
      <label inert={action.busy} class={`drop${over ? " over" : ""}${chosen ? " slim" : ""}`}>
        <input class="unseen" type="file" aria-label="File" onChange={(event) => choose(event.currentTarget)} />
        <Icon name="import" />
        <b>{chosen?.file.name ?? "Drop a file here, or choose one"}</b>
        {chosen ? (
          <span>Choose another</span>
        ) : (
          <>
            <span>Responses: CSV, Excel, JSON, Moodle and Canvas reports, xAPI, Caliper</span>
            <span>Items: CSV, Moodle XML, GIFT, Aiken, QTI</span>
          </>
        )}
      </label>
      {chosen && <ChosenFile key={chosen.key} file={chosen.file} {...{ client, current, action }} onReceipt={note} />}
      {!chosen && current !== undefined && banks.includes(current) && (
        <ImportHistory key={current} bank={client.bank(current)} onUndone={() => setReceipt(undefined)} />
      )}
    </>
  );
}
