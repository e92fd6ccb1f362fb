// What a session's log says about one turn's changes to files. The worker and the server both read it this way.

import { existsSync } from "node:fs";
import { basename, join } from "node:path";
import * as z from "zod";
import type { SessionEvent } from "../../contract/events.ts";
import type { SessionState } from "../../session/state.ts";
import { mayChangeFiles } from "../../tools/built-in-tools.ts";
import { findRepository } from "../../workspace/repository.ts";
import type { Snapshot } from "../../workspace/snapshots/snapshot.ts";

const objectId = z.string().regex(/^[0-9a-f]{40,64}$/);
const SKIPS = ["too_large", "too_many_files", "unreadable", "nested_repository"] as const;
const LoggedSnapshot: z.ZodType<Snapshot> = z.object({
  root: z.string(),
  dir: z.string(),
  store: z.string(),
  objects: z.string(),
  tree: objectId,
  unseen: objectId,
  skipped: z.array(z.object({ path: z.string(), reason: z.enum(SKIPS) })),
});

/** The `snapshot` of a `turn.changed_files` event. A turn's last one stands. */
const Recorded = z.object({
  before: LoggedSnapshot.optional(),
  /** Missing while the turn may change more, and for good if it ended with no worker to see it. */
  after: LoggedSnapshot.optional(),
  /** Why there is no `before`. */
  failure: z.string().optional(),
});
export type Recorded = z.infer<typeof Recorded>;

export interface TurnChanges {
  /** It started a tool that may change files. */
  changing: boolean;
  logged?: Record<string, unknown>;
}

export function foldChanges(changes: TurnChanges, event: SessionEvent): void {
  if (event.type === "tool.started" && mayChangeFiles(event.call.name)) changes.changing = true;
  else if (event.type === "turn.changed_files") changes.logged = event.snapshot;
}

/** Snapshots are looked for in the session's own folder only, wherever a log that was moved or imported says. */
export function recordedIn({ logged }: TurnChanges, sessionDir: string): Recorded {
  const { before, after, failure } = Recorded.safeParse(logged).data ?? {};
  const own = (snapshot: Snapshot | undefined): Snapshot | undefined => {
    const store = snapshot && join(sessionDir, "snapshots", basename(snapshot.store));
    return snapshot && store && existsSync(join(store, "HEAD"))
      ? { ...snapshot, store }
      : undefined;
  };
  return { before: own(before), after: own(after), failure };
}

/** Why a turn that may have changed files has no snapshot, as the end of a sentence. */
export function whyUnrecorded({ dir, forkedFrom }: SessionState, { failure }: Recorded): string {
  if (failure) return `git failed: ${failure.trim().replace(/\.$/, "")}`;
  if (!findRepository(dir)) return `${dir} is not in a git repository`;
  if (forkedFrom) return `the turn ran in the session ${forkedFrom}, of which this is a fork`;
  return "the turn ran without git, outside a repository or on another machine";
}
