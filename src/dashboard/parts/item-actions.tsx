import type { VNode } from "preact";
import type { BankClient, ItemView } from "../../client/index.ts";
import { useAction } from "../use-action.ts";
import { Trouble } from "./notice.tsx";
import { flagName, flagTone } from "./tags.tsx";

interface Props {
  bank: BankClient;
  item: ItemView;
  onChange: () => void;
}

/** Retires an item, or puts it in service. */
export function ServiceButton({ bank, item, onChange }: Props): VNode {
  const action = useAction();
  const serving = item.submitted && !item.retired;
  const toggle = async (): Promise<void> => {
    await bank.change(item.id, { retired: serving });
    // No trace is bought for a retired item, so one that was scored as a draft may now have one.
    if (!serving && item.scoring.state === "scored" && item.scoring.traces === 0) await bank.rescore([item.id]);
    onChange();
  };
  return (
    <>
      <Trouble error={action.error} />
      <button onClick={() => action.run(toggle)}>{serving ? "Retire" : "Put in service"}</button>
    </>
  );
}

/** An item's flags, and the remedy for a wrong key. */
export function Flags({ bank, item, onChange }: Props): VNode {
  const action = useAction();
  const rekey = (answer: string): void => {
    const warning = "Stored answers will be graded again, and scores that came ready-made will stop counting.";
    if (confirm(`Make ${answer} the key? ${warning}`))
      action.run(() => bank.change(item.id, { answer }).then(onChange));
  };
  return (
    <>
      {item.flags.map(({ kind, detail, option }) => (
        <p key={kind} class={`notice ${flagTone(kind)}`}>
          <span>
            <b>{flagName(kind)}.</b> {detail.replace(/ Check the key\.$/, "")}
          </span>
          {option !== undefined && <button onClick={() => rekey(option)}>Make {option} the key</button>}
        </p>
      ))}
      <Trouble error={action.error} />
    </>
  );
}
