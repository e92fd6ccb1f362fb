// A delegate is a child session that does a job for its parent. A session is one or the other: a
// delegate has no delegates.
import type { Feature, LiveSession, TurnRun } from "../../engine/feature.ts";
import { lastLink } from "../../store/chain.ts";
import type { Tool } from "../../tools/tool.ts";
import { mayWake } from "../shared/reports.ts";
import { DEFAULT_WAIT_SECONDS, isSteered } from "../shared/wait.ts";
import { Delegates } from "./delegates.ts";
import { createDelegateTools } from "./tools.ts";

const CHILD_PROMPT =
  "Another agent has given you a job. It sees only your final reply, so put all that it needs " +
  "there. Stay within the job and your folder.";

export function delegateFeature(session: LiveSession): Feature {
  const { state } = session;
  const delegates = new Delegates(session);
  let tools: Tool[] | undefined;

  return {
    tools: () => (tools ??= state.parentId ? [] : createDelegateTools(delegates)),
    promptSection: () => state.parentId && CHILD_PROMPT,
    fold: (event) => delegates.fold(event),

    opened() {
      if (state.parentId) wakeParentOnAnswers(session);
      else delegates.open();
    },

    beforeTurn: (run) => (state.delegations.size > 0 ? holdRelayTurn(delegates, run) : undefined),

    async beforeStep({ signal }) {
      if (state.delegations.size === 0) return;

      // Between steps is the only time at which a working turn can stop for a child's question.
      if (delegates.relay.findNextQuestion()) {
        await delegates.wait({ seconds: 0, signal }, () => undefined);
      }
      delegates.reportEndedJobs();
    },

    stopping: () => delegates.stop(),
    close: () => delegates.close(),
  };
}

/**
 * A parent that waits at its child's question has no process. When the question is settled in the
 * child, the parent has to be woken to learn of it.
 */
function wakeParentOnAnswers(session: LiveSession): void {
  const wake = (): void => {
    wakeWaitingParent(session).catch((err) => {
      session.log.warn({ session: session.state.id, err }, "cannot wake a parent");
    });
  };

  session.listen(({ type }) => {
    if (type === "question.answered" || type === "question.withdrawn") wake();
  });

  // An earlier worker may have died between the answer and the wake.
  if (!session.state.question) wake();
}

async function wakeWaitingParent({ peers, state }: LiveSession): Promise<void> {
  const { store } = peers;
  if (!state.parentId || !store.has(state.parentId)) return;

  const parentId = lastLink(store, state.parentId);
  const open = store.view(parentId).state.question;
  if (open?.question.relayed_from === state.id) await peers.order(parentId, { type: "wake" });
}

/**
 * A turn that began only to ask a child's question goes on to wait for that child, so that whoever
 * answers gets the result. With no reply to act on, the turn ends without a request to the model.
 */
async function holdRelayTurn(delegates: Delegates, run: TurnRun): Promise<void> {
  const { session, signal } = run;
  if (delegates.relayTurn?.id !== run.id || run.turn.steps > 0) return;

  const { job } = delegates.relayTurn;
  const actsOnReply = mayWake(session, "delegate_reports");
  const seconds = actsOnReply ? DEFAULT_WAIT_SECONDS : 0;

  const result = await delegates.wait({ seconds, signal }, () =>
    actsOnReply && delegates.hasEnded(job) ? job : undefined,
  );
  if (result.kind === "found" || isSteered(session.state)) return;

  // The interruption waits for this hook to return, so it is not awaited.
  const text = `Delegate ${job.session_id} has its answer.`;
  void session.interrupt(run.id, { status: "command", text });
  signal.throwIfAborted();
}
