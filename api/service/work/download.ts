import { Refusal } from "../../contract/refusal.ts";
import { explainGitErrors } from "../../features/changes/work/source.ts";
import type { ChangeSet } from "../../workspace/snapshots/change-set.ts";
import type { Skipped } from "../../workspace/snapshots/snapshot.ts";

/** A patch or a bundle that git makes as it is read. The caller closes it. */
export interface WorkDownload {
  bytes: AsyncIterable<Uint8Array>;
  leftOut: Skipped[];
  /** False while a turn may change more. */
  final: boolean;
  close(): void;
}

/** Opens a set of changes, and keeps it open for as long as the bytes made from it are read. */
export function createWorkDownload(
  openSet: () => Promise<ChangeSet>,
  make: (set: ChangeSet) => Promise<{ bytes: AsyncIterable<Uint8Array>; skipped: Skipped[] }>,
): Promise<WorkDownload> {
  return explainGitErrors(async () => {
    const set = await openSet();
    try {
      checkNothingLost(set);

      const secrets = set.secrets.map((path): Skipped => ({ path, reason: "secret" }));
      const { bytes, skipped } = await make(set);
      return { bytes, leftOut: [...secrets, ...skipped], final: set.final, close: set.close };
    } catch (error) {
      set.close();
      throw error;
    }
  });
}

/** Refuses a set that cannot give every file exactly. */
function checkNothingLost({ lost: [first] }: ChangeSet): void {
  if (first === undefined) return;

  throw new Refusal(
    "conflict",
    `What ${first} held is no longer recorded, so the changes cannot be given exactly. ` +
      "Download the files themselves, as with `chi sessions cp`.",
    { reason: "no_snapshot" },
  );
}
