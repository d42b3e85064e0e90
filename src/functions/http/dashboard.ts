import type { Context } from "hono";
import packed from "../../../dist/api/dashboard.bin";

const TYPES: Record<string, string> = {
  html: "text/html; charset=utf-8",
  js: "text/javascript; charset=utf-8",
  css: "text/css; charset=utf-8",
  svg: "image/svg+xml",
};

/** The page may load and call nothing but this Worker, and no text can be turned into markup or code. */
const POLICY = [
  "default-src 'none'",
  "script-src 'self'",
  "style-src 'self'",
  "img-src 'self' data:",
  "font-src data:",
  "connect-src 'self'",
  "base-uri 'none'",
  "form-action 'none'",
  "frame-ancestors 'none'",
  "require-trusted-types-for 'script'",
  "trusted-types 'none'",
].join("; ");

/** The dashboard is bytes to the Worker until someone asks for it, so it adds nothing to the start. */
let files: Map<string, string> | undefined;

/** Serves the dashboard's files. All but the page have their hash in their name. */
export function dashboardFile(context: Context): Response | Promise<Response> {
  files ??= new Map(JSON.parse(new TextDecoder().decode(packed)) as [string, string][]);
  const page = context.req.path === "/";
  const name = page ? "index.html" : context.req.path.slice(1);
  if (!files.has(name)) return context.notFound();
  return new Response(files.get(name), {
    headers: {
      "content-type": TYPES[name.split(".").at(-1)!],
      "cache-control": page ? "no-cache" : "public, max-age=31536000, immutable",
      "content-security-policy": POLICY,
      "referrer-policy": "no-referrer",
      "x-content-type-options": "nosniff",
    },
  });
}
