import { mkdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { readIfPresent, replaceFile } from "../../store/durable.ts";
import type { Context } from "./plugin.ts";

const DATA_BYTES = 1024 * 1024;

/** One plugin's values for one session, in a file beside the log. */
export function pluginData(sessionDir: string, plugin: string): Context["data"] {
  const path = join(sessionDir, "plugins", `${plugin}.json`);
  const read = (): Map<string, unknown> =>
    new Map(Object.entries(JSON.parse(readIfPresent(path) ?? "{}")));
  return {
    get: (key) => read().get(key),
    set(key, value) {
      const text = JSON.stringify(Object.fromEntries(read().set(key, value)));
      if (Buffer.byteLength(text) > DATA_BYTES)
        throw new Error("A session's data is limited to 1 MiB. Use dataDir.");
      mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
      replaceFile(path, text);
    },
  };
}
