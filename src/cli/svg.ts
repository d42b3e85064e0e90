import { writeFile } from "node:fs/promises";
import { dirname } from "node:path";
import * as Plot from "@observablehq/plot";
import { parseHTML } from "linkedom";
import { makeFolder } from "./output-file.ts";

/** Plot wraps a chart that has a title, caption or legend in HTML. Label the axes and the lines instead. */
export type ChartOptions = Omit<Plot.PlotOptions, "title" | "subtitle" | "caption" | "figure" | "document" | "style">;

const XML_ESCAPES: Record<string, string> = { "&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;" };

function escapeXml(text: string): string {
  return text.replace(/[&<>"]/g, (special) => XML_ESCAPES[special]).replace(/[^\P{Cc}\t\n\r]/gu, "\uFFFD");
}

/** linkedom serialises by HTML's rules, which leave `&` and `<` in attributes: no XML parser accepts that. */
function toXml(node: Node): string {
  if (node.nodeType !== node.ELEMENT_NODE) return escapeXml(node.textContent ?? "");
  const { localName, attributes, childNodes } = node as Element;
  const pairs = Array.from(attributes, ({ name, value }) => ` ${name}="${escapeXml(value)}"`).join("");
  return `<${localName}${pairs}>${Array.from(childNodes, toXml).join("")}</${localName}>`;
}

/** A chart as SVG text, fit for a file or an HTML page. It has no background, and draws in the current text colour. */
export function renderSvg(options: ChartOptions, style?: string): string {
  const { document } = parseHTML("<!doctype html><html><body></body></html>");
  const chart = Plot.plot({ ...options, document, figure: false });
  chart.setAttribute("xmlns", "http://www.w3.org/2000/svg");
  if (style) chart.setAttribute("style", style);
  return toXml(chart);
}

/** Writes a chart to an SVG file, dark on white, and makes its folder if need be. */
export async function writeSvg(path: string, options: ChartOptions): Promise<void> {
  await makeFolder(dirname(path));
  await writeFile(path, `${renderSvg(options, "background: white; color: #1b1e23")}\n`);
}
