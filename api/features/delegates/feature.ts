import type { Feature, LiveSession, TurnRun } from "../../engine/feature.ts";
import { lastLink } from "../../store/chain.ts";
import type { Tool } from "../../tools/tool.ts";
import { mayWake } from "../shared/reports.ts";
import { isSteered, WAIT_SECONDS } from "../shared/wait.ts";
import { Delegates } from "./delegates.ts";
import { delegateTools } from "./tools.ts";

const CHILD_PROMPT =
  "Another agent has given you a job. It sees only your final reply, so put all that it needs there. " +
  "Stay within the job and your folder.";

/** A parent that waits at this child's question has no process, and must hear that it was settled here. */
async function wakeParent({ peers, state }: LiveSession): Promise<void> {
  const { store } = peers;
  if (!state.parentId || !store.has(state.parentId)) return;
  const parent = lastLink(store, state.parentId);
  if (store.view(parent).state.question?.question.relayed_from === state.id)
    await peers.order(parent, { type: "wake" });
}

function reportToParent(session: LiveSession): void {
  const tell = (): void => {
    wakeParent(session).catch((err) =>
      session.log.warn({ session: session.state.id, err }, "cannot wake a parent"),
    );
  };
  session.listen(({ type }) => {
    if (type === "question.answered" || type === "question.withdrawn") tell();
  });
  if (!session.state.question) tell();
}

/**
 * A turn that began only to put a child's question goes on to wait for that child, so that whoever answers gets
 * the result. With no reply to act on, it ends without troubling the model.
 */
async function holdRelayTurn(delegates: Delegates, run: TurnRun): Promise<void> {
  const { session, signal } = run;
  const { id, delegation } = delegates.relayTurn ?? {};
  if (!delegation || id !== run.id || run.turn.steps > 0) return;
  const seconds = mayWake(session, "delegate_reports") ? WAIT_SECONDS : 0;
  const ended = await delegates.wait({ seconds, signal }, () =>
    seconds > 0 && delegates.hasEnded(delegation) ? delegation : undefined,
  );
  if (typeof ended === "object" || isSteered(session.state)) return;
  void session.interrupt(id, {
    status: "command",
    text: `Delegate ${delegation.session_id} has its answer.`,
  });
  signal.throwIfAborted();
}

export function delegateFeature(session: LiveSession): Feature {
  const { state } = session;
  const delegates = new Delegates(session);
  let tools: Tool[] | undefined;
  return {
    // A delegate has no delegates.
    tools: () => (tools ??= state.parentId ? [] : delegateTools(delegates)),
    promptSection: () => state.parentId && CHILD_PROMPT,
    fold: (event) => delegates.fold(event),
    opened: () => (state.parentId ? reportToParent(session) : delegates.start()),
    beforeTurn: (run) => (state.delegations.size > 0 ? holdRelayTurn(delegates, run) : undefined),
    async beforeStep(run) {
      if (state.delegations.size === 0) return;
      // Between steps is the only time at which a working turn can stop for a child's question.
      if (delegates.relay.next())
        await delegates.wait({ seconds: 0, signal: run.signal }, () => undefined);
      delegates.report();
    },
    stopping() {
      delegates.stopping = true;
    },
    close: () => delegates.close(),
  };
}
