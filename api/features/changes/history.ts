// What a session's log says about its turns' changes to files. The worker and the server both read
// it this way.

import * as z from "zod";
import type { SessionEvent } from "../../contract/events.ts";
import { mayChangeFiles } from "../../tools/built-in-tools.ts";
import { isPluginSpec } from "../../tools/tool.ts";
import type { Period } from "../../workspace/snapshots/attribute.ts";

const ObjectId = z.string().regex(/^[0-9a-f]{40,64}$/);

const LegacySnapshot = z.object({
  root: z.string(),
  store: z.string(),
  objects: z.string(),
  tree: ObjectId,
  unseen: ObjectId,
  skipped: z.array(
    z.object({
      path: z.string(),
      reason: z.enum(["too_large", "too_many_files", "unreadable", "nested_repository"]),
    }),
  ),
});

/** The `snapshot` of a `turn.changed_files` event. */
const TurnRecord = z.object({
  place: z.object({ root: z.string(), store: z.string().regex(/^[\w-]+$/) }).optional(),
  checkpoint: z.object({ snapshot: ObjectId, changes: ObjectId, at: z.number() }).optional(),
  /** Unset while the turn may change more, and for good if it ended with no worker to see it. */
  ended: z.boolean().optional(),
  /** The commit that was checked out in the session's worktree when the turn ended. */
  commit: ObjectId.optional(),
  /** Why the record may lack some of the turn's changes. */
  failure: z.string().optional(),

  // Only release 0.1.0 writes these two. Where it finds neither, its rollback touches no file.
  before: LegacySnapshot.optional(),
  after: LegacySnapshot.optional(),
});
export type TurnRecord = z.infer<typeof TurnRecord>;

/** The id of the periods in which a turn's `until` command ran. */
const CHECK_PERIOD = "check";

export interface TurnHistory {
  id: string;
  /** It started a tool that may change files. */
  isChanging: boolean;
  periods: Period[];
  /** The context's size when it started. Only a worker knows that. */
  tokensBefore?: number;
  /** When it last asked a question. */
  askedAt?: number;
  /** Its first record and its latest, and when the first was logged. */
  first?: TurnRecord;
  firstAt?: number;
  record?: TurnRecord;
  /** Set while it is rolled back. `keepsFiles` is for `/rollback conversation`. */
  rolledBack?: { keepsFiles: boolean };
}

function startPeriod(turn: TurnHistory, id: string, at: string): void {
  turn.isChanging = true;
  turn.periods.push({ id, start: Date.parse(at) });
}

/** A check is logged before the turn's first snapshot, which must not count as too late. */
function startCheck(turn: TurnHistory, at: string): void {
  turn.periods.push({ id: CHECK_PERIOD, start: Date.parse(at) });
}

function endPeriod(turn: TurnHistory, id: string | undefined, at: string): void {
  const period = turn.periods.findLast((each) => each.id === id);
  if (period) period.end ??= Date.parse(at);
}

export class ChangeHistory {
  /** The model's turns, oldest first. */
  readonly turns = new Map<string, TurnHistory>();
  /** The turns of the `/rollback` and `/redo` commands that went through. */
  readonly finishedCommands = new Set<string>();
  running?: TurnHistory;
  private lastRollbackCommand = "";
  private isChecking = false;
  private clientTools: string[] = [];
  /** One of these may have the name of a tool of chi's that changes nothing. */
  private pluginTools: string[] = [];

  fold(event: SessionEvent): void {
    switch (event.type) {
      case "session.created":
        this.clientTools = event.setup.client_tools?.map(({ name }) => name) ?? [];
        break;

      case "context.prepared":
        this.pluginTools = event.tools.filter(isPluginSpec).map(({ name }) => name);
        break;

      case "turn.started":
        this.running = event.is_command ? undefined : this.addTurn(event.turn_id);
        break;

      case "command.started":
        if (/^\s*[/!]rollback/i.test(event.message.text))
          this.lastRollbackCommand = event.message.text;
        break;

      case "context.rewritten":
        this.foldRewrite(event);
        break;

      case "notice":
        // An imported log must not name the files or the snapshots of this machine.
        if (event.code === "imported") this.forgetRecords();
        break;

      default:
        if (this.running) this.foldActivity(this.running, event);
    }
  }

  /**
   * Whether what changes during a call of this tool is the turn's doing. A client tool's call may
   * wait for days, while people go on with their own work.
   */
  mayChangeFiles(tool: string): boolean {
    if (this.clientTools.includes(tool)) return false;
    return mayChangeFiles(tool) || this.pluginTools.includes(tool);
  }

  private addTurn(id: string): TurnHistory {
    const turn = { id, isChanging: false, periods: [], tokensBefore: undefined };
    this.turns.set(id, turn);
    return turn;
  }

  private foldActivity(turn: TurnHistory, event: SessionEvent): void {
    const { at } = event;

    switch (event.type) {
      case "tool.started":
        if (this.mayChangeFiles(event.call.name)) startPeriod(turn, event.call.id, at);
        break;
      case "tool.finished":
        endPeriod(turn, event.message.tool_call_id, at);
        break;
      case "task.started":
        startPeriod(turn, event.task.id, at);
        break;
      case "task.ended":
        endPeriod(turn, event.task.id, at);
        break;
      case "delegate.started":
        if (event.turn_id === turn.id) startPeriod(turn, event.delegation.turn_id, at);
        break;
      case "delegate.reported":
        endPeriod(turn, event.delegation.turn_id, at);
        break;
      case "check.started":
        this.isChecking = true;
        startCheck(turn, at);
        break;
      case "check.finished":
        turn.isChanging = true;
        this.isChecking = false;
        endPeriod(turn, CHECK_PERIOD, at);
        break;
      case "question.asked":
        turn.askedAt = Date.parse(at);
        // A check that waits for approval is not running yet.
        endPeriod(turn, CHECK_PERIOD, at);
        break;
      case "question.answered":
        if (this.isChecking) startCheck(turn, at);
        break;
      case "turn.changed_files":
        turn.record = TurnRecord.safeParse(event.snapshot).data;
        turn.first ??= turn.record;
        turn.firstAt ??= Date.parse(at);
        break;
      case "turn.ended":
        if (event.turn_id === turn.id) this.endTurn(turn, at);
        break;
    }
  }

  private endTurn(turn: TurnHistory, at: string): void {
    this.running = undefined;
    this.isChecking = false;

    if (turn.record?.ended) turn.periods = [];
    for (const period of turn.periods) period.end ??= Date.parse(at);
  }

  private foldRewrite(event: SessionEvent<"context.rewritten">): void {
    const turn = this.turns.get(event.before_turn ?? event.redone_turn ?? "");
    if (!turn) return;

    const keepsFiles = /\sconversation\s*$/i.test(this.lastRollbackCommand);
    turn.rolledBack = event.before_turn ? { keepsFiles } : undefined;
    if (event.turn_id) this.finishedCommands.add(event.turn_id);
  }

  private forgetRecords(): void {
    for (const turn of this.turns.values()) {
      turn.first = undefined;
      turn.record = undefined;
    }
  }
}
