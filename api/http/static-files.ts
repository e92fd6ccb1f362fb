// The web page and the API reference. They are files of the build, and need no token.
import { readFile } from "node:fs/promises";
import { extname, join } from "node:path";
import { installRoot } from "../../runtime/launcher.ts";
import { errnoOf } from "../base/errors.ts";
import { Refusal } from "../contract/refusal.ts";
import type { App } from "./handler.ts";

const CONTENT_TYPES: Record<string, string> = {
  ".html": "text/html; charset=utf-8",
  ".js": "text/javascript; charset=utf-8",
  ".css": "text/css; charset=utf-8",
  ".json": "application/json",
  ".yaml": "application/yaml",
  ".svg": "image/svg+xml",
};

const DOCS_HEADERS = {
  "content-security-policy": [
    "default-src 'self'",
    "img-src 'self' data:",
    "style-src 'self' 'unsafe-inline'",
    "frame-ancestors 'none'",
  ].join("; "),
};

const PAGE_HEADERS = {
  "content-security-policy": [
    "default-src 'none'",
    "script-src 'self'",
    "style-src 'self'",
    "connect-src 'self'",
    "img-src 'self' blob:",
    "base-uri 'none'",
    "form-action 'none'",
    "frame-ancestors 'none'",
    "require-trusted-types-for 'script'",
    "trusted-types dompurify",
  ].join("; "),
  "referrer-policy": "no-referrer",
};

/** An asset's name holds the hash of its content, so it can be cached for good. */
const ASSET_HEADERS = { ...PAGE_HEADERS, "cache-control": "max-age=31536000, immutable" };

/** Adds the routes of the OpenAPI document, its reference at /docs, and the web page. */
export function addStaticRoutes(app: App): void {
  app.get("/openapi.yaml", () => serveFile("docs", "openapi.yaml"));
  app.get("/openapi.json", () => serveFile("docs", "openapi.json"));

  app.get("/docs", () => serveFile("docs", "index.html", DOCS_HEADERS));
  app.get("/docs/", (c) => c.redirect("../docs"));
  app.get("/docs/:name", (c) => serveFile("docs", c.req.param("name")));

  app.get("/", () => serveFile("web", "index.html", PAGE_HEADERS));
  app.get("/web/:name", (c) => serveFile("web", c.req.param("name"), ASSET_HEADERS));
}

async function serveFile(
  folder: "docs" | "web",
  name: string,
  headers: Record<string, string> = {},
): Promise<Response> {
  const contentType = CONTENT_TYPES[extname(name)];
  const isPlainName = /^\w[\w.-]*$/.test(name);
  if (!isPlainName || !contentType) throw createNoFileError();

  const bytes = await readFile(join(installRoot, "dist", folder, name)).catch((error) => {
    throw errnoOf(error) === "ENOENT" ? createNoFileError() : error;
  });
  return new Response(bytes, {
    headers: { "content-type": contentType, "cache-control": "no-cache", ...headers },
  });
}

function createNoFileError(): Refusal {
  return new Refusal("not_found", "There is no such file.");
}
