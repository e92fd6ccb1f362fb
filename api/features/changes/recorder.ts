import { join } from "node:path";
import { messageOf } from "../../base/errors.ts";
import type { EventDraft } from "../../contract/events.ts";
import { Refusal } from "../../contract/refusal.ts";
import type { LiveSession, TurnRun } from "../../engine/feature.ts";
import { GitError, readGitBytes } from "../../workspace/git.ts";
import {
  advanceTurnState,
  saveTurnState,
  startTurnState,
  type TurnState,
} from "../../workspace/snapshots/checkpoint.ts";
import { COLLECT_AFTER_BYTES, collectStore } from "../../workspace/snapshots/collect.ts";
import type { Write } from "../../workspace/snapshots/journals.ts";
import { finishWrites, startWrites } from "../../workspace/snapshots/note-writes.ts";
import { getStoresDir } from "../../workspace/snapshots/object-store.ts";
import {
  findPlace,
  getUserCall,
  type Owner,
  type Place,
  type Scope,
  withScope,
} from "../../workspace/snapshots/place.ts";
import type { TurnHistory, TurnRecord } from "./history.ts";
import { findTurnPlace, isEndRecorded, readLastState } from "./read-turn.ts";

/**
 * File times tell who changed a file last, but not who changed it before, or removed it. So a pause
 * between commands gets a checkpoint at each end if it is long enough for someone to use, and long
 * enough that two snapshots cost little beside it.
 */
const MIN_PAUSE_MS = 100;
const PAUSE_PER_SNAPSHOT_TIME = 10;

const COLLECT_LOCK_WAIT_MS = 2000;

/** Records what one turn changes, while this worker runs it. A failure is only a notice. */
export class TurnRecorder {
  private queue: Promise<void> = Promise.resolve();
  private queued = 0;
  /** Saves reading the last checkpoint back, and may be newer if nothing had changed. */
  private state?: TurnState;
  private snapshotMs = 0;
  private grownBytes = 0;
  private timer?: NodeJS.Timeout;
  /** The calls of file tools, each with the writes that it has not finished. */
  private readonly fileCalls = new Map<string, Write[]>();

  constructor(
    private readonly session: LiveSession,
    private readonly owner: Owner,
    readonly turn: TurnHistory,
  ) {}

  get isBusy(): boolean {
    return this.queued > 0;
  }

  /** Before a call that may change any file. */
  beforeCommand(run: TurnRun): Promise<void> {
    return this.enqueue(async () => {
      if (!this.turn.record) await this.start(run, { evenWithoutGit: false });
      else if (isEndRecorded(this.turn) || this.hasPaused()) await this.checkpoint(run, false);
    });
  }

  /** Before a call that changes only these files. */
  beforeWrite(run: TurnRun, call: string, paths: readonly string[]): Promise<void> {
    return this.enqueue(async () => {
      if (!this.turn.record) await this.start(run, { evenWithoutGit: true });
      else if (isEndRecorded(this.turn)) await this.checkpoint(run, false);

      this.fileCalls.set(call, []);
      await this.attempt(run, async (scope) => {
        this.fileCalls.set(call, await startWrites(scope, { turn: run.id, call }, paths));
        return undefined;
      });
    });
  }

  afterCall(run: TurnRun, call: string): Promise<void> {
    return this.enqueue(async () => {
      const writes = this.fileCalls.get(call)?.splice(0) ?? [];
      if (writes.length === 0) return;

      await this.attempt(run, async (scope) => {
        await finishWrites(scope, writes);
        return undefined;
      });
    });
  }

  /** A call or a task has ended, or a question was asked: a pause may be beginning. */
  expectPause(run: TurnRun, { isCertain }: { isCertain: boolean }): void {
    const closeCommands = async (): Promise<void> => {
      const endedAt = this.getCommandsEnd();
      const isUnrecorded = endedAt !== undefined && endedAt > (this.state?.at ?? 0);
      if (isUnrecorded && !isEndRecorded(this.turn) && !run.signal.aborted) {
        await this.checkpoint(run, false);
      }
    };

    // It is only for accuracy: the turn's last checkpoint covers the same files.
    const start = (): void => {
      this.enqueue(closeCommands).catch((error) => this.logFailure(error));
    };

    clearTimeout(this.timer);
    this.timer = setTimeout(start, isCertain ? 0 : this.getMinPause()).unref();
  }

  async end(run: TurnRun): Promise<void> {
    await this.enqueue(async () => {
      if (!isEndRecorded(this.turn)) await this.checkpoint(run, true);
    });

    const place = this.turn.record?.place;
    if (!place || this.grownBytes < COLLECT_AFTER_BYTES) return;

    // The turn does not wait for it.
    this.grownBytes = 0;
    this.collect(place).catch((error) => this.logFailure(error));
  }

  private enqueue(work: () => Promise<void>): Promise<void> {
    clearTimeout(this.timer);
    this.queued += 1;

    const done = this.queue.then(work, work).finally(() => {
      this.queued -= 1;
    });
    this.queue = done;
    return done;
  }

  private getMinPause(): number {
    return Math.max(MIN_PAUSE_MS, PAUSE_PER_SNAPSHOT_TIME * this.snapshotMs);
  }

  /** When the turn's last command ended: 0 if it has run none, and undefined while one runs. */
  private getCommandsEnd(): number | undefined {
    let latest = 0;

    for (const { id, end } of this.turn.periods) {
      if (end === undefined) return undefined;
      if (!this.fileCalls.has(id)) latest = Math.max(latest, end);
    }
    return latest;
  }

  private hasPaused(): boolean {
    const endedAt = this.getCommandsEnd();
    if (endedAt === undefined) return false;

    const { firstAt = 0, askedAt = 0 } = this.turn;
    const since = Math.max(endedAt, firstAt);
    return askedAt >= since || Date.now() - since > this.getMinPause();
  }

  /** Logs the turn's first record. If git fails, the file tools' changes are still recorded. */
  private async start(
    run: TurnRun,
    { evenWithoutGit }: { evenWithoutGit: boolean },
  ): Promise<void> {
    const { isRepository, ...place } = findPlace(this.owner);

    // A first snapshot that came after a command would miss what that changed.
    const scan = isRepository && !this.turn.isChanging;
    if (!scan && !evenWithoutGit) return;

    const begin = (options: { scan: boolean }) => async (scope: Scope) => {
      this.state = await startTurnState(scope, options);
      this.snapshotMs = Date.now() - this.state.at;

      const checkpoint = await saveTurnState(scope, this.state, { turn: run.id, isFinal: false });
      return { place, checkpoint };
    };

    await this.attempt(run, begin({ scan }), place);
    if (scan && !this.turn.record?.checkpoint) {
      await this.attempt(run, begin({ scan: false }), place);
    }
  }

  private checkpoint(run: TurnRun, isFinal: boolean): Promise<void> {
    const { turn } = this;

    return this.attempt(run, async (scope, place) => {
      const last = this.state ?? (await readLastState(scope, turn));
      const state = await advanceTurnState(scope, last, { turn: turn.id, periods: turn.periods });
      this.snapshotMs = Date.now() - state.at;

      const isSame = JSON.stringify({ ...state, at: 0 }) === JSON.stringify({ ...last, at: 0 });

      // A session that waits for an answer leaves its worker, and goes on from its log.
      const mustLog = isFinal || isEndRecorded(turn) || this.session.state.question !== undefined;
      if (isSame && !mustLog) {
        this.state = state;
        return undefined;
      }

      const checkpoint = await saveTurnState(scope, state, { turn: turn.id, isFinal });
      this.state = state;
      if (!isFinal) return { place, checkpoint };
      return { place, checkpoint, ended: true, commit: await this.readWorktreeCommit() };
    });
  }

  /** For a fork, whose branch starts there. */
  private async readWorktreeCommit(): Promise<string | undefined> {
    const { worktree } = this.session.state.setup;
    if (!worktree || this.owner.sandbox) return undefined;

    try {
      const call = getUserCall(this.owner, worktree.path);
      return (await readGitBytes(["rev-parse", "--verify", "HEAD"], call)).toString().trim();
    } catch (error) {
      // A branch may have no commit yet.
      if (error instanceof GitError) return undefined;
      throw error;
    }
  }

  /** Runs `work` on the turn's store, and logs the record that it returns, or that it failed. */
  private async attempt(
    run: TurnRun,
    work: (scope: Scope, place: Place) => Promise<TurnRecord | undefined>,
    place = findTurnPlace(this.owner, this.turn),
  ): Promise<void> {
    if (!place) return;

    const failure = this.turn.record?.failure;
    const drafts = await withScope(this.owner, place, async (scope): Promise<EventDraft[]> => {
      const record = await work(scope, place);
      this.grownBytes = scope.store.countGrowth();
      return record ? [createEvent(run, { ...record, failure })] : [];
    }).catch((error) => this.recover(run, place, error));

    if (drafts.length > 0) run.commit(drafts);
  }

  /** Gives back the space of what failed, and returns the events that tell of the first failure. */
  private async recover(run: TurnRun, place: Place, error: unknown): Promise<EventDraft[]> {
    this.logFailure(error);
    await this.collect(place).catch((another) => this.logFailure(another));
    if (this.turn.record?.failure) return [];

    const failure = messageOf(error);
    const cause = error instanceof Refusal ? failure : `The snapshot failed: ${failure}`;
    const text = `Not all of this turn's changes to files can be rolled back. ${cause}`;
    return [
      createEvent(run, { ...this.turn.record, ended: undefined, after: undefined, failure }),
      { type: "notice", turn_id: run.id, code: "snapshot_failed", text, level: "warn" },
    ];
  }

  private collect({ store }: Place): Promise<void> {
    const { stateDir, env } = this.owner;
    const options = { stateDir, env, waitMs: COLLECT_LOCK_WAIT_MS };
    return collectStore(join(getStoresDir(stateDir), store), options);
  }

  private logFailure(error: unknown): void {
    this.session.log.warn({ session: this.owner.sessionId, err: error }, "snapshot failed");
  }
}

function createEvent({ id }: TurnRun, snapshot: TurnRecord): EventDraft {
  return { type: "turn.changed_files", turn_id: id, snapshot };
}
