import { join } from "node:path";
import { Refusal } from "../contract/refusal.ts";
import { bytesOf, namesIn } from "../memory/folders.ts";
import { indexLines } from "../memory/index-text.ts";
import { hasChecksum } from "./contents.ts";
import {
  type BundleContext,
  folderOf,
  installedRecord,
  Operation,
  perform,
  printable,
} from "./operation.ts";
import { isEdited, releaseMemory } from "./place-memories.ts";
import { ownersOf } from "./records.ts";

export interface UninstallResult {
  name: string;
  removed: string[];
  /** Memories that stay, because another bundle has them too or the record could not be read. */
  kept: string[];
  trash: string | undefined;
  lines: string[];
}

function plan(context: BundleContext, name: string, force: boolean): [Operation, UninstallResult] {
  const record = installedRecord(context.paths, name);
  const op = new Operation(context.paths, name, folderOf(context, record));
  if (record.damage && !force) {
    throw new Refusal(
      "conflict",
      `${record.damage}. --force removes the bundle and leaves its memories to you.`,
    );
  }
  const edited = [...record.files.keys()].filter((file) => {
    const current = bytesOf(join(op.folder.path, file));
    const shared = ownersOf(context.paths, op.folder, file).some((owner) => owner !== name);
    return current && !shared && isEdited(record, file, current);
  });
  if (edited.length > 0 && !force) {
    const wayOut = "--force uninstalls it and moves them to the trash.";
    throw new Refusal(
      "conflict",
      `You have edited ${edited.join(", ")} of the bundle ${name}. ${wayOut}`,
    );
  }

  const marked = [...indexLines(op.index).values()].filter(({ bundle }) => bundle === name);
  const files = record.damage ? marked.map((line) => `${line.name}.md`) : [...record.files.keys()];
  const kept = files.filter((file) => releaseMemory(op, file, !!record.damage));
  const removed = files.filter((file) => !kept.includes(file) && op.folder.has(file.slice(0, -3)));
  for (const kind of ["guardrails", "scripts", "plugin", "hooks"]) {
    for (const path of namesIn(op.own(kind)).map((file) => `${kind}/${file}`)) {
      const current = path === "plugin/package.json" ? undefined : bytesOf(op.own(path));
      if (current && !hasChecksum(current, record.assets.get(path) ?? ""))
        op.keepInTrash(path, current);
    }
  }
  op.saveIndex();
  op.files.remove(record.folder);
  const lines = [
    `Uninstalled ${name}.`,
    ...removed.map((file) => `${file}: moved to the trash`),
    ...kept.map(
      (file) =>
        `${file}: ${record.damage ? "stays, as yours" : "stays, because another bundle has it too"}`,
    ),
    ...(op.trash ? [`Trash: ${op.trash}`] : []),
  ].map(printable);
  return [op, { name, removed, kept, trash: op.trash, lines }];
}

export async function uninstall(
  context: BundleContext,
  name: string,
  options: { force?: boolean | undefined } = {},
): Promise<UninstallResult> {
  return perform(() => plan(context, name, options.force ?? false));
}
