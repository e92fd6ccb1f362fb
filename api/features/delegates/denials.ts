import type { Delegation } from "../../contract/delegates.ts";
import type { EventDraft, SessionEvent } from "../../contract/events.ts";
import type { Denial } from "../../contract/unattended.ts";
import type { Feature, LiveSession } from "../../engine/feature.ts";
import { deniesQuestions, getDenials } from "../../session/denials.ts";
import { getJobOutcome, hasJobEnded } from "./jobs.ts";

/** Lists what delegates were denied in their parent's outcome, each denial in one turn's. */
export function delegateDenials(session: LiveSession): Feature {
  const { state } = session;
  /** The jobs that may have denials which the parent's log lacks, by the child's turn id. */
  const jobs = new Map<string, Delegation>();
  const copiedKeys = new Set<string>();

  function fold(event: SessionEvent): void {
    if (!deniesQuestions(state)) return;

    if (event.type === "delegate.started") jobs.set(event.delegation.turn_id, event.delegation);
    if (event.type === "question.denied" && event.denial.session_id) copiedKeys.add(event.asked_by);

    // A turn of the model's has a usage, and copied all that its reported jobs had.
    if (event.type !== "turn.ended" || !event.usage) return;
    for (const id of jobs.keys()) {
      if (!state.delegations.has(id)) jobs.delete(id);
    }
  }

  function listNewDenials(turn_id: string, job: Delegation): EventDraft[] {
    const events = readDenials(session, job).map((denial, index) => ({
      type: "question.denied" as const,
      turn_id,
      denial: { ...denial, session_id: job.session_id },
      asked_by: `delegate:${job.turn_id}:${index}`,
    }));
    return events.filter((event) => !copiedKeys.has(event.asked_by));
  }

  return {
    fold,
    beforeEnd(run) {
      run.commit([...jobs.values()].flatMap((job) => listNewDenials(run.id, job)));
    },
  };
}

function readDenials({ peers: { store } }: LiveSession, job: Delegation): Denial[] {
  if (hasJobEnded(store, job)) return getJobOutcome(store, job).denied ?? [];

  const child = store.view(job.session_id).state;
  const isRunning = child.turn?.id === job.turn_id;
  return isRunning ? (getDenials(child) ?? []) : [];
}
