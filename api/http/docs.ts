import type { App } from "./app.ts";
import { staticFile } from "./static-files.ts";

const POLICY =
  "default-src 'self'; img-src 'self' data:; style-src 'self' 'unsafe-inline'; frame-ancestors 'none'";

/** The contract, for programs and for people. It needs no token. */
export function serveDocs(app: App): void {
  for (const name of ["openapi.yaml", "openapi.json"])
    app.get(`/${name}`, () => staticFile("docs", name));
  app.get("/docs", () => staticFile("docs", "index.html", { "content-security-policy": POLICY }));
  app.get("/docs/", (c) => c.redirect("../docs"));
  app.get("/docs/:name", (c) => staticFile("docs", c.req.param("name")));
}
