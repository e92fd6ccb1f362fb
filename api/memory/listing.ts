import { statSync } from "node:fs";
import type { Scope } from "./folders.ts";
import { indexLines, localDate } from "./index-text.ts";
import { nameFault } from "./names.ts";
import type { ScopeFolder } from "./scope-folder.ts";

export interface MemoryEntry {
  name: string;
  scope: Scope;
  path: string;
  bytes: number;
  date: string | undefined;
  description: string;
  bundle: string | undefined;
  /** The model keys that it has an overlay for. */
  overlays: string[];
  /** False for a file without an index line. */
  indexed: boolean;
  /** False for an index line without a file. */
  file: boolean;
}

export function listFolder(folder: ScopeFolder): MemoryEntry[] {
  const lines = indexLines(folder.index());
  const files = folder.names().filter((name) => folder.has(name));
  // A bold line without a date or a file is the user's prose.
  const dated = [...lines.values()].flatMap(({ name, date }) =>
    date && !nameFault(name) ? [name] : [],
  );
  const names = [...new Set([...files, ...dated])].filter((name) => !folder.isOverlay(name));
  return names.sort().map((name) => {
    const line = lines.get(name);
    const stats = statSync(folder.file(name), { throwIfNoEntry: false });
    return {
      name,
      scope: folder.scope,
      path: folder.file(name),
      bytes: stats?.size ?? 0,
      date: line?.date ?? (stats && localDate(stats.mtime)),
      description: line?.description ?? "",
      bundle: line?.bundle,
      overlays: folder.overlaysOf(name, files).map((overlay) => overlay.slice(name.length + 1)),
      indexed: line !== undefined,
      file: stats !== undefined,
    };
  });
}
