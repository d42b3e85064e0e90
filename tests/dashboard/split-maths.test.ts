import { expect, test } from "vitest";
import { splitMaths } from "../../src/dashboard/split-maths.ts";

const { raw } = String;

test.each([
  ["Pens cost $5 and $7, or $5-$7.", []],
  [raw`It costs $5, so $\frac{1}{2}$ is \$2.50.`, [raw`\frac{1}{2}`]],
  [raw`$x$ and $ \pi r^2 $ and $\$4$`, ["x", raw` \pi r^2 `, raw`\$4`]],
  [raw`\(a\), \[b \\ c\] and $$d$$`, ["a", raw`b \\ c`, "d"]],
  [raw`So \begin{align*}x &= 1\end{align*}`, [raw`\begin{align*}x &= 1\end{align*}`]],
  [raw`\begin{tabular}{cc}Day&$x$\end{tabular}`, [raw`\begin{array}{cc}\text{Day} & \text{$x$}\end{array}`]],
  [raw`Never closed: \(a, $b`, []],
])("the formulas of %s", (text, formulas) => {
  expect(splitMaths(text).flatMap(({ maths }) => maths?.tex ?? [])).toEqual(formulas);
});
