const SLOW_DOUBLE_CLICK_MS = 1500;

/**
 * What a button does often puts another button under the pointer, such as its own Undo. The second click of a double
 * click, however slow, is not meant for that one. A click counts again once the visitor has done anything else.
 */
export function ignoreSecondClicks(): void {
  let last: { x: number; y: number; at: number; label: string } | undefined;
  addEventListener("pointermove", ({ x, y }) => {
    if (last && Math.hypot(x - last.x, y - last.y) > 3) last = undefined;
  });
  for (const type of ["input", "keydown", "drop"]) addEventListener(type, () => (last = undefined), { capture: true });
  const listen = (event: MouseEvent): void => {
    const { x, y, timeStamp: at, detail: clicks } = event;
    const label = (event.target as Element).closest("button")?.textContent;
    if (!label || clicks === 0) return;
    const again = last && at - last.at < SLOW_DOUBLE_CLICK_MS && Math.hypot(x - last.x, y - last.y) <= 12;
    if (again && label !== last!.label) {
      event.preventDefault();
      event.stopPropagation();
    } else last = { x, y, at, label };
  };
  addEventListener("click", listen, { capture: true });
}

/**
 * Back and Forward return to where a page was left. Browsers cannot do that here, as a page is short until its data has
 * come, so the position is set again as the page grows, until the visitor takes over.
 */
export function rememberScrolling(): void {
  const positions = new Map<string, number>();
  let wanted: number | undefined;
  const restore = (): void => {
    if (wanted !== undefined) scrollTo(0, wanted);
  };
  history.scrollRestoration = "manual";
  history.replaceState("visited", "");
  addEventListener("hashchange", ({ oldURL, newURL }) => {
    positions.set(oldURL, scrollY);
    wanted = history.state === "visited" ? (positions.get(newURL) ?? 0) : undefined;
    if (wanted === undefined && pageOf(oldURL) !== pageOf(newURL)) scrollTo(0, 0);
    history.replaceState("visited", "");
    restore();
  });
  new ResizeObserver(restore).observe(document.body);
  for (const type of ["wheel", "pointerdown", "keydown"]) addEventListener(type, () => (wanted = undefined));
}

function pageOf(url: string): string {
  const fields = new URLSearchParams(new URL(url).hash.slice(1));
  return JSON.stringify(["page", "item", "learner"].map((name) => fields.get(name)));
}
