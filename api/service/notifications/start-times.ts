import { existsSync, readdirSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import type { ConfigSource } from "../../config/source.ts";
import { readIfPresent, replaceFile } from "../../store/durable.ts";

const folderOf = (config: ConfigSource): string => join(config.paths.state, "webhooks");

/** The time from which a receiver is owed events: when the config that first named it was saved. */
export function startTimeOf(config: ConfigSource, receiverKey: string): string {
  const path = join(folderOf(config), receiverKey);
  const known = readIfPresent(path)?.trim();
  if (known) return known;
  // Not mtime, which a copied file may have from long ago.
  const saved = statSync(config.file, { throwIfNoEntry: false })?.ctimeMs ?? Infinity;
  const since = new Date(Math.min(saved, Date.now())).toISOString();
  replaceFile(path, `${since}\n`);
  return since;
}

/** A receiver that was taken out of the config starts afresh if it is put back. */
export function forgetOthers(config: ConfigSource, receiverKeys: readonly string[]): void {
  const folder = folderOf(config);
  for (const name of existsSync(folder) ? readdirSync(folder) : []) {
    if (!receiverKeys.some((key) => name.startsWith(key)))
      rmSync(join(folder, name), { force: true });
  }
}
