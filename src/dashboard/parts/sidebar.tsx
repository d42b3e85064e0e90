import type { VNode } from "preact";
import { naturalOrder } from "../../records/text.ts";
import { useAccess } from "../access.ts";
import { href } from "../place.ts";
import { Brand, Icon } from "./icons.tsx";

const LINKS = {
  overview: "Overview",
  items: "Items",
  learners: "Learners",
  results: "Results",
  predictor: "Predictor",
  answer: "Answer items",
  paste: "Score an item",
  import: "Import a file",
  settings: "Settings",
};

/** The pages that a read key cannot use. */
export const WRITING_PAGES = new Set(["answer", "paste", "import", "settings"]);

interface Props {
  bank?: string;
  page?: string;
  live: boolean;
  setLive: (live: boolean) => void;
  signOut: () => void;
}

export function Sidebar({ bank, page = "overview", live, setLive, signOut }: Props): VNode {
  const { banks, scope } = useAccess();
  const section = ["item", "learner", "result"].includes(page) ? `${page}s` : page;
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
      {banks.length > 0 && (
        <label class="field">
          <span>Bank {scope === "read" && <span class="tag">Read only</span>}</span>
          <select
            value={bank ?? ""}
            onChange={(event) => location.assign(href({ bank: event.currentTarget.value, page: section }))}
          >
            {bank === undefined && <option value="">Choose one</option>}
            {banks.toSorted(naturalOrder).map((name) => (
              <option key={name} value={name}>
                {name === name.trim() ? name : `“${name}”`}
              </option>
            ))}
          </select>
        </label>
      )}
      <nav aria-label="Pages">
        {bank !== undefined && [link("overview"), link("items"), link("learners"), link("results"), link("predictor")]}
        {bank !== undefined && scope !== "read" && [<p>Try it</p>, link("answer"), link("paste"), <p>Manage</p>]}
        {scope !== "read" && [link("import"), bank !== undefined && link("settings")]}
      </nav>
      <footer>
        <label class="setting">
          Live updates
          <input type="checkbox" checked={live} onChange={() => setLive(!live)} />
        </label>
        <ThemePicker />
        <button onClick={() => signOut()}>Sign out</button>
      </footer>
    </aside>
  );
}

const STORED = "itemwise.theme";

function applyTheme(): void {
  document.documentElement.style.colorScheme = localStorage.getItem(STORED) ?? "";
}
applyTheme();

function ThemePicker(): VNode {
  const choose = (scheme: string): void => {
    localStorage.setItem(STORED, scheme);
    applyTheme();
  };
  return (
    <label class="setting">
      Theme
      <select value={localStorage.getItem(STORED) ?? ""} onChange={(event) => choose(event.currentTarget.value)}>
        <option value="">System</option>
        <option value="light">Light</option>
        <option value="dark">Dark</option>
      </select>
    </label>
  );
}
