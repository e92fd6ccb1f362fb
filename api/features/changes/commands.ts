// /rollback and /redo. Each restores the files first and the conversation last, so one that is
// killed has not happened as far as the log knows. Either command then takes up that turn's files:
// the same one finishes the job, and the other takes it back.

import { Refusal } from "../../contract/refusal.ts";
import type { Sender } from "../../contract/sender.ts";
import type { LiveSession } from "../../engine/feature.ts";
import { MAX_UNDOABLE_TURNS } from "../../session/conversation.ts";
import { createPreview } from "../../session/preview.ts";
import type { ChangeHistory, TurnHistory } from "./history.ts";
import { findLastRestore, type RestoreRequest, redoFiles, undoFiles } from "./restore-files.ts";

export interface CommandContext extends RestoreRequest {
  session: LiveSession;
  history: ChangeHistory;
  by: Sender;
}

/** Undoes the model's last turn, and returns the reply. */
export async function rollback(context: CommandContext): Promise<string> {
  const { session, command, by } = context;
  const { undoable, redoable } = findTurns(context);

  if (redoable && wasInterrupted(context, redoable, "redo")) {
    const files = await undoFiles(session.state, redoable, context);
    return `Took back a /redo that was interrupted.\n${files}`;
  }

  if (!undoable) {
    const limit = `Only the last ${MAX_UNDOABLE_TURNS} turns can be.`;
    throw new Refusal("not_found", `There is nothing to undo. ${limit}`);
  }

  const files = await undoFiles(session.state, undoable, context);
  const undone = { before_turn: undoable.id, used_tokens: undoable.tokensBefore };
  session.commit([
    { type: "context.rewritten", turn_id: command, by, reason: "rollback", ...undone },
  ]);

  return formatReply(session, "Undid", undoable, files);
}

/** Undoes the last rollback, and returns the reply. */
export async function redo(context: CommandContext): Promise<string> {
  const { session, command, by } = context;
  const { undoable, redoable } = findTurns(context);

  if (undoable && wasInterrupted(context, undoable, "rollback")) {
    return `Took back a /rollback that was interrupted.\n${await redoFiles(undoable, context)}`;
  }

  if (!redoable) throw new Refusal("not_found", "There is no /rollback to undo.");

  const mode = redoable.rolledBack?.keepsFiles ? "conversation" : context.mode;
  const files = await redoFiles(redoable, { ...context, mode });

  const messages = session.conversation.redoable.at(-1)?.messages ?? [];
  const redone = { redone_turn: redoable.id, used_tokens: estimateTokens(session, messages) };
  session.commit([{ type: "context.rewritten", turn_id: command, by, reason: "redo", ...redone }]);

  return formatReply(session, "Redid", redoable, files);
}

function findTurns({ session, history }: CommandContext): {
  undoable?: TurnHistory;
  redoable?: TurnHistory;
} {
  const { undoable, redoable } = session.conversation;
  return {
    undoable: history.turns.get(undoable.at(-1)?.turnId ?? ""),
    redoable: history.turns.get(redoable.at(-1)?.turnId ?? ""),
  };
}

/** Whether such a command stopped among the turn's files, and nothing has happened since. */
function wasInterrupted(
  { session, history, owner, mode }: CommandContext,
  turn: TurnHistory,
  kind: "rollback" | "redo",
): boolean {
  const last = mode === "conversation" ? undefined : findLastRestore(owner, turn);
  if (last?.kind !== kind || history.finishedCommands.has(last.command)) return false;

  // Taking back an interrupted command changes no message, and so logs no rewrite.
  const { turnsById } = session.state;
  const { startSeq = 0, endSeq } = turnsById.get(last.command) ?? {};
  const ending = endSeq === undefined ? undefined : session.read(endSeq);
  if (ending?.type === "turn.ended" && ending.status === "command") return false;

  const later = [...history.turns.keys(), ...history.finishedCommands];
  return later.every((id) => (turnsById.get(id)?.startSeq ?? 0) < startSeq);
}

/** Four characters a token, until the host's next count. */
function estimateTokens({ state }: LiveSession, added: readonly object[]): number {
  return state.context.used + Math.ceil(JSON.stringify(added).length / 4);
}

function formatReply(session: LiveSession, verb: string, turn: TurnHistory, files: string): string {
  const { state } = session;
  const input = session.read(state.turnsById.get(turn.id)?.inputSeq ?? 1);
  const prompt = "message" in input ? createPreview(input.message.text) : turn.id;

  const hasTasks = [...state.tasks.values()].some(({ status }) => status === "running");
  const warning =
    "Tasks or delegates of this session are still running, and may change files again.";
  const isWorking = hasTasks || state.delegations.size > 0;

  return [`${verb} the turn "${prompt}".`, files, ...(isWorking ? [warning] : [])].join("\n");
}
