import { join } from "node:path";
import { Refusal } from "../contract/refusal.ts";
import { type BundleRecord, findOwningBundles } from "../memory/bundle-records.ts";
import { namesIn, readBytes } from "../memory/files.ts";
import { parseIndex } from "../memory/index-text.ts";
import { toMemoryName } from "../memory/names.ts";
import { hasChecksum } from "./checksum.ts";
import {
  type BundleContext,
  BundleOperation,
  getInstalledRecord,
  getMemoryFolder,
  type PlannedOperation,
  runOperation,
  toPrintable,
} from "./operation.ts";
import { isEdited, releaseMemory } from "./place-memories.ts";

export interface UninstallResult {
  name: string;
  removed: string[];
  /** Memories that stay, because another bundle has them too or the record could not be read. */
  kept: string[];
  trash: string | undefined;
  /** To print. */
  lines: string[];
}

/** `hooks` is one that only the gem installs. */
const ASSET_FOLDERS = ["guardrails", "scripts", "plugin", "hooks"];

/** Removes a bundle, and moves its memories to the trash. If one was edited, that needs `force`. */
export async function uninstall(
  context: BundleContext,
  name: string,
  options: { force?: boolean | undefined } = {},
): Promise<UninstallResult> {
  return runOperation(() => planUninstall(context, name, options.force ?? false));
}

function planUninstall(
  context: BundleContext,
  name: string,
  force: boolean,
): PlannedOperation<UninstallResult> {
  const record = getInstalledRecord(context.paths, name);
  const operation = new BundleOperation(context.paths, name, getMemoryFolder(context, record));
  if (!force) checkNothingIsLost(operation, record);

  const isDamaged = record.damage !== undefined;
  const removed: string[] = [];
  const kept: string[] = [];
  for (const file of listOwnedMemories(operation, record)) {
    const stays = releaseMemory(operation, file, isDamaged);
    if (stays) kept.push(file);
    else if (operation.folder.has(toMemoryName(file))) removed.push(file);
  }

  copyEditedAssetsToTrash(operation, record);
  operation.saveIndex();
  operation.files.remove(record.folder);

  const { trash } = operation;
  const keptLabel = isDamaged ? "stays, as yours" : "stays, because another bundle has it too";
  const lines = [
    `Uninstalled ${name}.`,
    ...removed.map((file) => `${file}: moved to the trash`),
    ...kept.map((file) => `${file}: ${keptLabel}`),
    ...operation.lines,
    ...(trash ? [`Trash: ${trash}`] : []),
  ].map(toPrintable);

  return { operation, result: { name, removed, kept, trash, lines } };
}

function checkNothingIsLost({ paths, folder }: BundleOperation, record: BundleRecord): void {
  if (record.damage) {
    throw new Refusal(
      "conflict",
      `${record.damage}. --force removes the bundle and leaves its memories to you.`,
    );
  }

  const edited = [...record.files.keys()].filter((file) => {
    const current = readBytes(join(folder.path, file));
    const isShared = findOwningBundles(paths, folder, file).some((owner) => owner !== record.name);
    return current && !isShared && isEdited(record, file, current);
  });
  if (edited.length === 0) return;

  throw new Refusal(
    "conflict",
    `You have edited ${edited.join(", ")} of the bundle ${record.name}. ` +
      "--force uninstalls it and moves them to the trash.",
  );
}

/** Their file names. When the record is damaged, the index says which they are. */
function listOwnedMemories(operation: BundleOperation, record: BundleRecord): string[] {
  if (!record.damage) return [...record.files.keys()];

  const lines = [...parseIndex(operation.index).values()];
  return lines.filter((line) => line.bundle === record.name).map((line) => `${line.name}.md`);
}

function copyEditedAssetsToTrash(operation: BundleOperation, record: BundleRecord): void {
  for (const folder of ASSET_FOLDERS) {
    for (const file of namesIn(operation.getOwnPath(folder))) {
      const path = `${folder}/${file}`;
      // This one is chi's own, and is in no record.
      if (path === "plugin/package.json") continue;

      const current = readBytes(operation.getOwnPath(path));
      if (!current || hasChecksum(current, record.assets.get(path))) continue;
      operation.copyToTrash(path, current);
    }
  }
}
