import { randomUUID } from "node:crypto";
import {
  closeSync,
  existsSync,
  fstatSync,
  fsyncSync,
  mkdirSync,
  openSync,
  readdirSync,
  renameSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { rm } from "node:fs/promises";
import { join } from "node:path";
import type { Draft } from "../contract/events.ts";
import { errnoOf, Refusal } from "../contract/refusal.ts";
import { storageError, syncPath } from "./durable.ts";
import { Journal } from "./journal.ts";
import { numbered } from "./log-writer.ts";
import { lockPath } from "./owner.ts";
import { logPath, noSuchSession, SessionView } from "./session-view.ts";

const UUID = /^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$/;
const CACHED_VIEWS = 256;
const WRITE_CHARACTERS = 1024 * 1024;

/** The sessions on disk. Any number of processes may share it. */
export class Store {
  readonly journal: Journal;
  /** Sessions whose views stay cached, because someone is following them. */
  readonly pinned = new Set<string>();
  private readonly sessions: string;
  /** Least recently used first. */
  private readonly views = new Map<string, SessionView>();

  constructor(readonly stateDir: string) {
    this.sessions = join(stateDir, "sessions");
    this.journal = new Journal(stateDir);
  }

  dirOf(id: string): string {
    return join(this.sessions, id);
  }

  has(id: string): boolean {
    return UUID.test(id) && existsSync(this.dirOf(id));
  }

  ids(): string[] {
    return existsSync(this.sessions)
      ? readdirSync(this.sessions).filter((name) => UUID.test(name))
      : [];
  }

  /** The id that a UUID or a unique prefix names. */
  resolve(given: string): string {
    const prefix = given.toLowerCase();
    if (this.has(prefix)) return prefix;
    const ids = /^[0-9a-f-]{1,35}$/.test(prefix)
      ? this.ids().filter((id) => id.startsWith(prefix))
      : [];
    if (ids.length > 1) {
      const detail = `${ids.length} sessions start with ${prefix}. Give more of the id.`;
      throw new Refusal("ambiguous_id", detail, { ids: ids.slice(0, 20) });
    }
    if (!ids[0]) throw noSuchSession(given);
    return ids[0];
  }

  /** The session as it is now, or with `synced`, as far as its writer has vouched for. */
  view(id: string, synced?: number): SessionView {
    const cached = this.views.get(id);
    this.views.delete(id);
    const view = (cached?.log.isCurrent() ? cached : new SessionView(id, this.dirOf(id))).refresh(
      synced,
    );
    this.keep(id, view);
    return view;
  }

  private keep(id: string, view: SessionView): void {
    this.views.set(id, view);
    for (const oldest of this.views.keys()) {
      if (this.views.size <= CACHED_VIEWS + this.pinned.size) return;
      if (!this.pinned.has(oldest)) this.views.delete(oldest);
    }
  }

  /** A session's writer says that its log is on disk up to `size`, which saves the next reader a sync. */
  vouch(id: string, size: number): void {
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
   * Makes a session appear whole or not at all. `furnish` may add files to its folder first.
   * Returns false, having changed nothing, if the id is taken.
   */
  create(id: string, drafts: Iterable<Draft>, furnish?: (sessionDir: string) => void): boolean {
    const staged = this.scratchPath();
    let size: number;
    try {
      mkdirSync(staged, { recursive: true, mode: 0o700 });
      if (!existsSync(this.sessions)) mkdirSync(this.sessions, { recursive: true, mode: 0o700 });
      // Made now, so that the session can be deleted on a disk with no room for another file.
      // And before the log, whose sync then leaves the folder's little to do.
      closeSync(openSync(lockPath(staged), "a", 0o600));
      size = writeNewLog(logPath(staged), drafts);
      furnish?.(staged);
      syncPath(staged);
      renameSync(staged, this.dirOf(id));
      syncPath(this.sessions);
    } catch (error) {
      rmSync(staged, { recursive: true, force: true });
      if (errnoOf(error) === "ENOTEMPTY" || errnoOf(error) === "EEXIST") return false;
      throw storageError(error);
    }
    this.keep(id, new SessionView(id, this.dirOf(id)));
    this.vouch(id, size);
    this.journal.record(id);
    return true;
  }

  /** The caller holds the session's lock. The session is gone at once; its files follow. */
  async remove(id: string): Promise<void> {
    const doomed = this.scratchPath();
    try {
      mkdirSync(join(doomed, ".."), { recursive: true, mode: 0o700 });
      renameSync(this.dirOf(id), doomed);
    } catch (error) {
      if (storageError(error) === error) throw error;
      // Even a new name takes room. Without its log, what a crash leaves of the folder is no session.
      rmSync(logPath(this.dirOf(id)), { force: true });
      rmSync(this.dirOf(id), { recursive: true, force: true });
    }
    syncPath(this.sessions);
    this.views.delete(id);
    const recorded = this.journal.record(id);
    await rm(doomed, { recursive: true, force: true });
    if (!recorded) this.journal.record(id);
  }

  private scratchPath(): string {
    return join(this.stateDir, "tmp", randomUUID());
  }
}

/** Returns the log's size. */
export function writeNewLog(path: string, drafts: Iterable<Draft>): number {
  const at = new Date().toISOString();
  const fd = openSync(path, "a", 0o600);
  try {
    let [seq, text] = [0, ""];
    for (const draft of drafts) {
      text += `${JSON.stringify(numbered(draft, ++seq, at))}\n`;
      if (text.length < WRITE_CHARACTERS) continue;
      writeFileSync(fd, text);
      text = "";
    }
    writeFileSync(fd, text);
    fsyncSync(fd);
    return fstatSync(fd).size;
  } finally {
    closeSync(fd);
  }
}
