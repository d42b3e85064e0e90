import type { VNode } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { splitMaths, type Run } from "../split-maths.ts";

/** An author's text, with its LaTeX typeset. `inline` keeps it to one line. */
export function Text({ children: text, inline = false }: { children: string; inline?: boolean }): VNode {
  return (
    <>
      {splitMaths(text).map(({ text: source, maths }) =>
        maths ? <Maths key={source} source={source} {...maths} inline={inline} /> : source,
      )}
    </>
  );
}

/** Temml is loaded with the first formula. Until then, and if it cannot read one, the source shows. */
function Maths({
  source,
  tex,
  display,
  inline,
}: { source: string; inline: boolean } & NonNullable<Run["maths"]>): VNode {
  const box = useRef<HTMLSpanElement>(null);
  useEffect(() => {
    const element = box.current!;
    const showSource = (): void => element.replaceChildren(source);
    showSource();
    import("temml")
      .then(({ default: temml }) =>
        temml.render(tex, element, { displayMode: display && !inline, throwOnError: true, maxSize: [20, 200] }),
      )
      .catch(showSource);
  }, [source, display]);
  return <span ref={box} class={display ? `maths ${inline ? "flattened" : "display"}` : "maths"} />;
}
