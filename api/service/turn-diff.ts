import { messageOf } from "../base/errors.ts";
import { Refusal } from "../contract/refusal.ts";
import type { Diff } from "../workspace/snapshots/diff.ts";
import type { Api } from "./api.ts";

/** Returns what a turn changed in the session's folder, or has changed so far. */
export async function getTurnDiff(
  api: Api,
  id: string,
  turnId: string,
  path?: string,
): Promise<Diff> {
  const { readTurnDiff } = await import("./change-sets.ts");

  try {
    return await readTurnDiff(api, id, turnId, path);
  } catch (error) {
    if (error instanceof Refusal) throw error;
    throw new Refusal("conflict", `git could not compare: ${messageOf(error)}`);
  }
}
