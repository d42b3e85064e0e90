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
