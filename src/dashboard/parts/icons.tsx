import type { VNode } from "preact";

const PATHS = {
  overview: "M3 17h14M5.5 14v-4M10 14V4M14.5 14V8",
  items: "M7 5h10M7 10h10M7 15h10M3.2 5h.1M3.2 10h.1M3.2 15h.1",
  learners: "M10 3.5a3 3 0 1 0 0 6 3 3 0 0 0 0-6M4 16.5a6 4.5 0 0 1 12 0",
  predictor: "M3 3v14h14M6.5 13.5 16 4M7.5 8h.1M13.5 11.5h.1",
  answer: "M10 3a7 7 0 1 0 0 14 7 7 0 0 0 0-14M7 10.3l2.2 2.2L13 8",
  paste: "M4 16l1-4 8.5-8.5 3 3L8 15zM11.5 5.5l3 3",
  results: "M5 3h10v14H5zM8 7h4M8 10h4M8 13h2",
  settings: "M3 6h7M14 6h3M3 14h3M10 14h7M12 4a2 2 0 1 0 0 4 2 2 0 0 0 0-4M8 12a2 2 0 1 0 0 4 2 2 0 0 0 0-4",
  import: "M10 13V3.5M6.5 7 10 3.5 13.5 7M3.5 13v3.5h13V13",
};

export function Icon({ name }: { name: keyof typeof PATHS }): VNode {
  return (
    <svg class="icon" viewBox="0 0 20 20" aria-hidden="true">
      <path d={PATHS[name]} />
    </svg>
  );
}

export function Brand(): VNode {
  return (
    <p class="brand">
      <img src={document.querySelector<HTMLLinkElement>("link[rel=icon]")!.href} alt="" width={26} height={26} />
      Itemwise
    </p>
  );
}
