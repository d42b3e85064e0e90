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
