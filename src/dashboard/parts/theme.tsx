import type { VNode } from "preact";

const STORED = "itemwise.theme";

function applyTheme(): void {
  document.documentElement.style.colorScheme = localStorage.getItem(STORED) ?? "";
}
applyTheme();

export function ThemePicker(): VNode {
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
