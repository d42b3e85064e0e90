import { useEffect, useState } from "preact/hooks";

/** Where the visitor is. It is kept in the address's fragment, which never reaches a server. */
export type Place = Partial<
  Record<
    | "bank"
    | "page"
    | "item"
    | "learner"
    | "cohort"
    | "session"
    | "test"
    | "q"
    | "topic"
    | "status"
    | "sort"
    | "order"
    | "offset",
    string
  >
>;

const here = (): Place =>
  Object.fromEntries([...new URLSearchParams(location.hash.slice(1))].filter(([, value]) => value));

export function href(place: Place): string {
  return `#${new URLSearchParams(Object.entries(place).filter(([, value]) => value)).toString()}`;
}

/** Changes the view of this page, without a step in the browser's history. */
export function adjust(changes: Place): void {
  location.replace(href({ ...here(), ...changes }));
}

export function usePlace(): Place {
  const [place, setPlace] = useState(here);
  useEffect(() => {
    const follow = (): void => setPlace(here());
    addEventListener("hashchange", follow);
    return () => removeEventListener("hashchange", follow);
  }, []);
  return place;
}
