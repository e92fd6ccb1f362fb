import { Refusal } from "../../contract/refusal.ts";
import type { Command, LiveSession } from "../../engine/feature.ts";
import { mayApprove } from "../../session/permissions.ts";
import { createPreview } from "../../session/preview.ts";
import { loadSnapshots } from "./take-snapshot.ts";
import { recordedIn, type TurnChanges, whyUnrecorded } from "./turn-changes.ts";

export interface UndoableTurn extends TurnChanges {
  /** The context's size before the turn. */
  usedTokens: number;
  firstSnapshot?: Promise<void>;
}

const ONLY_MESSAGES = "conversation";
const WAY_OUT = `/rollback ${ONLY_MESSAGES} undoes its messages and leaves the files.`;
const NAMES_SHOWN = 20;

function named(paths: string[]): string {
  const more = paths.length - NAMES_SHOWN;
  return paths.slice(0, NAMES_SHOWN).join(", ") + (more > 0 ? ` and ${more} more` : "");
}

/** Puts the turn's files back and says what it did, or refuses and changes nothing. */
async function restoreFiles(
  session: LiveSession,
  turnId: string,
  turn: TurnChanges,
): Promise<string> {
  if (!turn.changing) return "It changed no files.";
  const recorded = recordedIn(turn, session.sessionDir);
  const { before, after } = recorded;
  const why = whyUnrecorded(session.state, recorded);
  if (recorded.failure)
    throw new Refusal("conflict", `The turn's files were not recorded, because ${why}. ${WAY_OUT}`);
  if (!before) return `Files are as the turn left them: they were not recorded, because ${why}.`;
  if (!after) {
    const see = `\`chi sessions diff ${session.state.id} --turn ${turnId}\` shows both.`;
    const cause = "The turn's end was not recorded, so its changes cannot be told from later ones.";
    throw new Refusal("conflict", `${cause} ${see} ${WAY_OUT}`);
  }
  const restored = await (await loadSnapshots())
    .restore(before, after, session.workspace.env)
    .catch((error) => {
      throw error instanceof Refusal
        ? new Refusal(error.code, `${error.message} ${WAY_OUT}`, error.fields)
        : error;
    });
  const skipped = [...new Set([...before.skipped, ...after.skipped].map(({ path }) => path))];
  const done =
    restored.length > 0
      ? `Restored ${named(restored)}.`
      : "No file was restored. Changes to those that git ignores are not undone.";
  return skipped.length > 0
    ? `${done}\nNot recorded, so left as they are: ${named(skipped)}.`
    : done;
}

function promptOf(session: LiveSession, turnId: string): string {
  const input = session.read(session.state.turnsById.get(turnId)?.inputSeq ?? 1);
  return "message" in input ? createPreview(input.message.text) : turnId;
}

function stillWorking({ state }: LiveSession): string {
  const working =
    state.delegations.size > 0 ||
    [...state.tasks.values()].some(({ status }) => status === "running");
  return working
    ? "\nTasks or delegates of this session are still running, and may change files again."
    : "";
}

export function rollbackCommand(
  session: LiveSession,
  turnOf: (id: string) => UndoableTurn | undefined,
): Command {
  return {
    name: "rollback",
    takesTurn: true,
    check(args, by) {
      if (args && args.toLowerCase() !== ONLY_MESSAGES) {
        throw new Refusal(
          "invalid_request",
          `Use /rollback, or /rollback ${ONLY_MESSAGES} to leave the files.`,
        );
      }
      // Like !CMD, it writes files that no guardrail is asked about.
      if (args || mayApprove(by)) return;
      throw new Refusal(
        "forbidden",
        `Restoring files needs the scope approve, which "${by.token}" lacks. ${WAY_OUT}`,
      );
    },
    async run({ args, by, turnId }) {
      const last = session.conversation.undoable.at(-1)?.turnId ?? "";
      const turn = turnOf(last);
      if (!turn)
        throw new Refusal("not_found", "There is nothing to undo. Only the last 20 turns can be.");
      // Files first: a crash in between leaves a rollback that can be run again.
      const files = args
        ? "Files are as the turn left them."
        : await restoreFiles(session, last, turn);
      const undone = { reason: "rollback", before_turn: last, used_tokens: turn.usedTokens };
      session.commit([{ type: "context.rewritten", turn_id: turnId, by, ...undone }]);
      return `Undid the turn "${promptOf(session, last)}".\n${files}${stillWorking(session)}`;
    },
  };
}
