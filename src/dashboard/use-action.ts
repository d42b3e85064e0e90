import { useRef, useState } from "preact/hooks";

export interface Action {
  busy: boolean;
  error?: Error;
  /** Ignored while earlier work is under way. Buttons are not disabled meanwhile, as that would drop the focus. */
  run: (work: () => Promise<unknown>) => void;
}

export function useAction(): Action {
  const [state, setState] = useState<Omit<Action, "run">>({ busy: false });
  const running = useRef(false);
  const finish = (error?: Error): void => {
    running.current = false;
    setState({ busy: false, error });
  };
  return {
    ...state,
    run(work) {
      if (running.current) return;
      running.current = true;
      setState({ busy: true });
      work().then(() => finish(), finish);
    },
  };
}
