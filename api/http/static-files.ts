import { readFile } from "node:fs/promises";
import { extname, join } from "node:path";
import { installRoot } from "../../runtime/launcher.ts";
import { errnoOf } from "../base/errors.ts";
import { Refusal } from "../contract/refusal.ts";

const TYPES: Record<string, string> = {
  ".html": "text/html; charset=utf-8",
  ".js": "text/javascript; charset=utf-8",
  ".css": "text/css; charset=utf-8",
  ".json": "application/json",
  ".yaml": "application/yaml",
  ".svg": "image/svg+xml",
};

/** A file that the build put in `dist/<folder>/`. */
export async function staticFile(
  folder: string,
  name: string,
  headers: Record<string, string> = {},
): Promise<Response> {
  const type = /^\w[\w.-]*$/.test(name) ? TYPES[extname(name)] : undefined;
  try {
    if (type) {
      const bytes = await readFile(join(installRoot, "dist", folder, name));
      return new Response(bytes, {
        headers: { "content-type": type, "cache-control": "no-cache", ...headers },
      });
    }
  } catch (error) {
    if (errnoOf(error) !== "ENOENT") throw error;
  }
  throw new Refusal("not_found", "There is no such file.");
}
