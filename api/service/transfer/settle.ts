import type { Draft } from "../../contract/events.ts";
import { needsWorker } from "../../session/busy.ts";
import type { SessionState } from "../../session/state.ts";
import { endTurn } from "../../session/turn-events.ts";

/** The events that end whatever a copied session had under way, so that nothing runs here unasked. */
export function settle(state: SessionState, at: string): Draft[] {
  const turns = [
    ...state.queue.map(({ id }) => id),
    ...state.asides,
    ...(state.turn ? [state.turn.id] : []),
  ];
  const ending = {
    status: "stopped",
    detail: "The session was exported before this turn ended.",
  } as const;
  const running = [...state.tasks.values()].filter((task) => task.status === "running");
  const endings: Draft[] = [
    ...turns.flatMap((id) => endTurn(state, id, ending)),
    ...running.map(
      (task): Draft => ({ type: "task.ended", task: { ...task, status: "lost", ended_at: at } }),
    ),
    ...[...state.reminders.keys()].map((name): Draft => ({ type: "reminder.canceled", name })),
    ...[...state.delegations.values()].map(
      ({ collected_by: _call, ...delegation }): Draft => ({
        type: "delegate.reported",
        delegation,
      }),
    ),
  ];
  return endings.length > 0 || needsWorker(state) ? [...endings, { type: "session.stopped" }] : [];
}
