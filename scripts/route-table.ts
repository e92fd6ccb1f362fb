import { readdirSync } from "node:fs";
import { OPERATIONS } from "../api/contract/operations.ts";
import type { AnyHandler } from "../api/http/handler.ts";

/** Returns the source of api/http/routes.ts. It fails if an operation has no handler. */
export async function formatRouteTable(): Promise<string> {
  const loaders = await findLoaders();

  // A `{` sorts after every letter, so a fixed segment is tried before a parameter.
  const operations = OPERATIONS.toSorted(
    (a, b) => Number(a.path > b.path) - Number(a.path < b.path),
  );
  const lines = operations.map(({ id, method, path }) => {
    const loader = loaders.get(id);
    if (!loader) throw new Error(`No file of api/http/handlers exports a handler for ${id}.`);
    return `  { method: "${method}", path: "${path}", loadHandler: ${loader} },\n`;
  });

  const heading = 'import type { Route } from "./handler.ts";\n\n';
  return `${heading}export const ROUTES: readonly Route[] = [\n${lines.join("")}];\n`;
}

/** Returns the source of a function that loads each handler, by its operation's id. */
async function findLoaders(): Promise<Map<string, string>> {
  const loaders = new Map<string, string>();

  for (const file of readdirSync("api/http/handlers")) {
    const stem = file.replace(/\.ts$/, "");
    const handlers: Record<string, AnyHandler> = await import(`../api/http/handlers/${stem}.ts`);

    for (const [name, { operation }] of Object.entries(handlers)) {
      loaders.set(operation.id, `async () => (await import("./handlers/${file}")).${name}`);
    }
  }
  return loaders;
}
