import type { VNode } from "preact";
import { href } from "../place.ts";
import { Brand, Icon } from "./icons.tsx";
import { ThemePicker } from "./theme.tsx";

const LINKS = {
  overview: "Overview",
  items: "Items",
  predictor: "Predictor",
  answer: "Answer items",
  paste: "Score an item",
  import: "Import a file",
};

interface Props {
  banks: string[];
  bank?: string;
  page?: string;
  live: boolean;
  setLive: (live: boolean) => void;
  signOut: () => void;
}

export function Sidebar({ banks, bank, page = "overview", live, setLive, signOut }: Props): VNode {
  const section = page === "item" ? "items" : page;
  const link = (name: keyof typeof LINKS): VNode => (
    <a href={href({ bank, page: name })} aria-current={name === section ? "page" : undefined}>
      <Icon name={name} />
      {LINKS[name]}
    </a>
  );
  return (
    <aside class="sidebar">
      <button class="skip" onClick={() => document.querySelector("h1")?.focus()}>
        Skip to the page
      </button>
      <Brand />
      {bank !== undefined && (
        <label class="field">
          Bank
          <select
            value={bank}
            onChange={(event) => location.assign(href({ bank: event.currentTarget.value, page: section }))}
          >
            {[...new Set([...banks, bank])].map((name) => (
              <option value={name}>{name}</option>
            ))}
          </select>
        </label>
      )}
      <nav aria-label="Pages">
        {bank !== undefined && (
          <>
            {link("overview")}
            {link("items")}
            {link("predictor")}
            <p>Try it</p>
            {link("answer")}
            {link("paste")}
          </>
        )}
        {link("import")}
      </nav>
      <footer>
        <label class="setting">
          Live updates
          <input type="checkbox" checked={live} onChange={() => setLive(!live)} />
        </label>
        <ThemePicker />
        <button onClick={signOut}>Sign out</button>
      </footer>
    </aside>
  );
}
