import type { ComponentChildren, VNode } from "preact";
import { useEffect, useRef } from "preact/hooks";
import type { BankClient } from "../../client/index.ts";
import type { Place } from "../place.ts";

export interface PageProps {
  bank: BankClient;
  place: Place;
}

let arrived = false;

/** A page's title. After a move from another page it takes the focus, as a newly loaded page would. */
export function Heading(props: { title: string; lead?: ComponentChildren; children?: ComponentChildren }): VNode {
  const heading = useRef<HTMLHeadingElement>(null);
  useEffect(() => {
    document.title = `${props.title} · Itemwise`;
    // The arrow keys step through the banks, so that list keeps the focus.
    if (arrived && !document.activeElement?.matches("select")) heading.current?.focus({ preventScroll: true });
    arrived = true;
  }, [props.title]);
  return (
    <header class="heading">
      <div>
        <h1 ref={heading} tabIndex={-1}>
          {props.title}
        </h1>
        {props.lead && <p>{props.lead}</p>}
      </div>
      <div class="row">{props.children}</div>
    </header>
  );
}

interface CardProps {
  title: string;
  note?: ComponentChildren;
  /** Beside the title. */
  aside?: ComponentChildren;
  children: ComponentChildren;
}

export function Card({ title, note, aside, children }: CardProps): VNode {
  return (
    <section class="card" aria-label={title}>
      <header>
        <div>
          <h2>{title}</h2>
          {note && <p>{note}</p>}
        </div>
        {aside}
      </header>
      {children}
    </section>
  );
}

/** One figure of a `<dl class="tiles">`. */
export function Tile(props: { label: string; value: ComponentChildren; children?: ComponentChildren }): VNode {
  return (
    <div class="tile">
      <dt>{props.label}</dt>
      <dd class="value">{props.value}</dd>
      {props.children && <dd>{props.children}</dd>}
    </div>
  );
}
