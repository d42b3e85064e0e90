import { createContext } from "preact";
import { useContext, useEffect, useRef, useState } from "preact/hooks";

/** False while the visitor has paused live updates. */
export const Live = createContext(true);

export interface Polled<Data> {
  data?: Data;
  error?: Error;
  /** True while `data` is still that of earlier inputs. */
  stale: boolean;
  reload: () => void;
}

/** A slow answer is asked for less often, so that watching a bank takes a small share of its time. */
const REST_PER_WAIT = 5;
const LONGEST_REST_MS = 10_000;
const RETRY_MS = 3000;

/**
 * Loads at once, whenever `inputs` change, and then `every` so many ms while the page is seen. A function gives the wait
 * from the last answer, and 0 if that answer was only a part. `held` skips a turn.
 */
export function usePoll<Data>(
  load: () => Promise<Data>,
  inputs: unknown[],
  every: number | ((data: Data) => number) = Infinity,
  held = (): boolean => false,
): Polled<Data> {
  const live = useRef(true);
  live.current = useContext(Live);
  const asked = JSON.stringify(inputs);
  const [state, setState] = useState<{ data?: Data; error?: Error; asked?: string }>({});
  const [reloads, setReloads] = useState(0);
  useEffect(() => {
    let timer: ReturnType<typeof setTimeout> | undefined;
    let ended = false;
    const again = (wait: number): void => {
      if (wait === Infinity) return;
      timer = setTimeout(() => {
        if (wait > 0 && (document.hidden || !live.current || held())) again(Math.min(wait, 500));
        else void run();
      }, wait);
    };
    const run = async (): Promise<void> => {
      const began = performance.now();
      try {
        const data = await load();
        if (ended) return;
        setState({ data, asked });
        const wait = typeof every === "number" ? every : every(data);
        again(wait === 0 ? 0 : Math.max(wait, Math.min(LONGEST_REST_MS, REST_PER_WAIT * (performance.now() - began))));
      } catch (error) {
        if (ended) return;
        setState((last) => ({ ...last, error: error as Error }));
        again(RETRY_MS);
      }
    };
    void run();
    return () => {
      ended = true;
      clearTimeout(timer);
    };
  }, [asked, reloads]);
  const { data, error } = state;
  return { data, error, stale: state.asked !== asked, reload: () => setReloads((count) => count + 1) };
}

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

const prefixOf = (bank: string): string => `itemwise.${JSON.stringify(bank)}.`;

/** State that belongs to a bank, and that this tab keeps over a reload. */
export function useStored<Value>(bank: string, name: string): [Value | undefined, (value?: Value) => void] {
  const key = prefixOf(bank) + name;
  const [value, setValue] = useState<Value | undefined>(
    () => (JSON.parse(sessionStorage.getItem(key) ?? "null") as Value) ?? undefined,
  );
  const store = (next?: Value): void => {
    setValue(next);
    sessionStorage.setItem(key, JSON.stringify(next ?? null));
  };
  return [value, store];
}

export function forgetBank(bank: string): void {
  for (const key of Object.keys(sessionStorage)) if (key.startsWith(prefixOf(bank))) sessionStorage.removeItem(key);
}
