/** The manual's links and paths lead somewhere. */
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { packagePath } from "../src/cli/package-path.ts";

const PAGES = [
  "README.md",
  "CHANGELOG.md",
  ...["docs", "models"].flatMap((folder) =>
    readdirSync(packagePath(folder), { recursive: true, encoding: "utf8" }).map((name) => join(folder, name)),
  ),
].filter((name) => name.endsWith(".md"));

const FENCED = /^ *```.*?^ *```$/gms;
const CODE = /`[^`]+`/g;

const read = (page: string) => readFileSync(packagePath(page), "utf8");
const prose = (page: string) => read(page).replace(FENCED, "");

/** As GitHub makes them from the headings. A repeated one is numbered. */
function anchorsOf(page: string): string[] {
  const slugs = Array.from(prose(page).matchAll(/^#+ (.+)$/gm), ([, heading]) =>
    heading
      .replace(/\]\(.*?\)/g, "")
      .toLowerCase()
      .replace(/[^\p{L}\p{N} _-]/gu, "")
      .replaceAll(" ", "-"),
  );
  return slugs.map((slug, index) => {
    const earlier = slugs.slice(0, index).filter((other) => other === slug).length;
    return earlier > 0 ? `${slug}-${earlier}` : slug;
  });
}

test("every relative link leads to a file, and to a heading in it", () => {
  const links = PAGES.flatMap((page) =>
    Array.from(
      prose(page)
        .replace(CODE, "code")
        .matchAll(/\]\((?!\w+:)([^)\s]+)/g),
      ([, link]) => ({ page, link }),
    ),
  );
  expect(links).toContainEqual({ page: "README.md", link: "docs/concepts.md" });
  const broken = links.filter(({ page, link }) => {
    const [file, anchor] = link.split("#");
    const target = file ? join(dirname(page), file) : page;
    return !existsSync(packagePath(target)) || (anchor !== undefined && !anchorsOf(target).includes(anchor));
  });
  expect(broken).toEqual([]);
});

test("every path in a command or in backticks exists", () => {
  const paths = PAGES.flatMap((page) => {
    const code = [...(read(page).match(FENCED) ?? []), ...(prose(page).match(CODE) ?? [])].join("\n");
    // Of a pattern such as `tests/*.ts`, only the folder is looked for.
    const found = code.match(/(?<![\w./-])(?:src|scripts|tests|examples)\/[\w./-]*[\w/](?![\w.-]*[*{])/g) ?? [];
    return found.map((path) => ({ page, path }));
  });
  expect(paths).toContainEqual({ page: "docs/architecture.md", path: "src/engine" });
  expect(paths.filter(({ path }) => !existsSync(packagePath(path)))).toEqual([]);
});
