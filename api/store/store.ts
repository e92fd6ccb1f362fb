import { randomUUID } from "node:crypto";
import {
  closeSync,
  existsSync,
  mkdirSync,
  openSync,
  readdirSync,
  renameSync,
  rmSync,
} from "node:fs";
import { dirname, join } from "node:path";
import { hasErrorCode } from "../base/errors.ts";
import type { EventDraft } from "../contract/events.ts";
import { Refusal } from "../contract/refusal.ts";
import { isUuid } from "../session/ids.ts";
import { isDiskFull, storageError, syncPathAsync } from "./durable.ts";
import { Journal } from "./journal.ts";
import { writeNewLog } from "./log-writer.ts";
import { lockPath } from "./owner.ts";
import { removeTree } from "./remove-tree.ts";
import { fillReserve } from "./reserve.ts";
import { restoreView, saveStateIfDue } from "./saved-state.ts";
import { createNoSessionError, logPath, SessionView } from "./session-view.ts";
import { SharedSync } from "./shared-sync.ts";

const ID_PREFIX = /^[0-9a-f-]{1,35}$/;
const MAX_CACHED_VIEWS = 256;

/** The sessions on disk. Any number of processes may share it. */
export class Store {
  readonly journal: Journal;
  /** Sessions whose views stay cached, because someone is following them. */
  readonly pinned = new Set<string>();
  readonly sessionsDir: string;
  /** Least recently used first. */
  private readonly views = new Map<string, SessionView>();
  private readonly listSyncs = new SharedSync(() => syncPathAsync(this.sessionsDir));

  constructor(readonly stateDir: string) {
    this.sessionsDir = join(stateDir, "sessions");
    this.journal = new Journal(stateDir);
  }

  sessionDir(id: string): string {
    return `${this.sessionsDir}/${id}`;
  }

  has(id: string): boolean {
    return isUuid(id) && existsSync(this.sessionDir(id));
  }

  ids(): string[] {
    if (!existsSync(this.sessionsDir)) return [];
    return readdirSync(this.sessionsDir).filter(isUuid);
  }

  /**
   * The id that a UUID or a unique prefix names, among those that `isCandidate` accepts. Throws
   * `not_found` or `ambiguous_id`.
   */
  resolve(given: string, isCandidate: (id: string) => boolean = () => true): string {
    const prefix = given.toLowerCase();
    if (this.has(prefix) && isCandidate(prefix)) return prefix;
    if (!ID_PREFIX.test(prefix)) throw createNoSessionError(given);

    const ids = this.ids().filter((id) => id.startsWith(prefix) && isCandidate(id));
    if (ids.length > 1) {
      const detail = `${ids.length} sessions start with ${prefix}. Give more of the id.`;
      throw new Refusal("ambiguous_id", detail, { ids: ids.slice(0, 20) });
    }

    if (!ids[0]) throw createNoSessionError(given);
    return ids[0];
  }

  /** The session as it is now or, with `syncedSize`, up to that size of its log. */
  view(id: string, syncedSize?: number): SessionView {
    const cached = this.views.get(id);
    this.views.delete(id);

    const view = cached?.log.isCurrent() ? cached : restoreView(id, this.sessionDir(id));
    view.refresh(syncedSize);
    saveStateIfDue(view);

    this.cacheView(id, view);
    return view;
  }

  private cacheView(id: string, view: SessionView): void {
    this.views.set(id, view);

    for (const oldest of this.views.keys()) {
      if (this.views.size <= MAX_CACHED_VIEWS + this.pinned.size) return;
      if (!this.pinned.has(oldest)) this.views.delete(oldest);
    }
  }

  /** Notes that a session's log is on disk up to `size`, so that a reader need not find that out. */
  markSynced(id: string, size: number): void {
    const view = this.views.get(id);
    if (view) view.log.durable = size;
  }

  cachedViews(): Iterable<SessionView> {
    return this.views.values();
  }

  cachedView(id: string): SessionView | undefined {
    return this.views.get(id);
  }

  /**
   * Makes a session appear whole or not at all, and resolves when it is on disk. `addFiles` may
   * put more into its folder first, and need not sync it. Returns false, having changed nothing, if
   * the id is taken.
   */
  async create(
    id: string,
    drafts: Iterable<EventDraft>,
    addFiles?: (sessionDir: string) => void,
  ): Promise<boolean> {
    const stagingDir = this.createTempPath();
    try {
      await stageSession(stagingDir, drafts, addFiles);

      const isFirst = mkdirSync(this.sessionsDir, { recursive: true, mode: 0o700 }) !== undefined;
      if (isFirst) await syncPathAsync(this.stateDir);
      renameSync(stagingDir, this.sessionDir(id));
    } catch (error) {
      rmSync(stagingDir, { recursive: true, force: true });
      if (!hasErrorCode(error, "ENOTEMPTY", "EEXIST")) throw storageError(error);

      await this.syncList();
      return false;
    }

    await this.syncChange(id);
    // Its creator is about to follow it. Without a view, each change would be read from the start.
    if (!this.views.has(id)) this.cacheView(id, new SessionView(id, this.sessionDir(id)));

    this.journal.record(id);
    fillReserve(this.stateDir);
    return true;
  }

  /** Resolves when it is on disk which sessions there are, whoever created or removed them. */
  async syncList(): Promise<void> {
    try {
      await this.listSyncs.request();
    } catch (error) {
      throw storageError(error);
    }
  }

  /** A session has come or gone even if the sync fails, so lists must hear of it then too. */
  private async syncChange(id: string): Promise<void> {
    try {
      await this.syncList();
    } catch (error) {
      this.journal.record(id);
      throw error;
    }
  }

  /** The caller holds the session's lock. The session is gone at once; its files follow. */
  async remove(id: string): Promise<void> {
    const trashDir = this.createTempPath();
    try {
      mkdirSync(dirname(trashDir), { recursive: true, mode: 0o700 });
      renameSync(this.sessionDir(id), trashDir);
    } catch (error) {
      if (!isDiskFull(error)) throw error;

      // Even a new name takes room. The log goes first, so that what a crash leaves is no session.
      rmSync(logPath(this.sessionDir(id)), { force: true });
      rmSync(this.sessionDir(id), { recursive: true, force: true });
    }

    this.views.delete(id);
    await this.syncChange(id);
    const recorded = this.journal.record(id);

    // On a full disk, the journal has room only once the files are gone.
    await removeTree(trashDir);
    if (!recorded) this.journal.record(id);
  }

  private createTempPath(): string {
    return join(this.stateDir, "tmp", randomUUID());
  }
}

/** Writes and syncs a new session's folder. */
async function stageSession(
  dir: string,
  drafts: Iterable<EventDraft>,
  addFiles?: (sessionDir: string) => void,
): Promise<void> {
  // With `recursive`, Node would report a read-only disk as a missing folder.
  mkdirSync(dirname(dir), { recursive: true, mode: 0o700 });
  mkdirSync(dir, { mode: 0o700 });

  // The lock file is made now, so that the session can be deleted on a disk with no room for one.
  closeSync(openSync(lockPath(dir), "a", 0o600));

  writeNewLog(logPath(dir), drafts);
  addFiles?.(dir);

  const paths = readdirSync(dir).map((name) => join(dir, name));
  const withContent = paths.filter((path) => path !== lockPath(dir));
  await Promise.all([...withContent, dir].map(syncPathAsync));
}
