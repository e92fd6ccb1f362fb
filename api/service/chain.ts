// A chain is a series of sessions in one folder, each of which continues the one before it.
import { join } from "node:path";
import { headOf } from "../base/truncate.ts";
import type { EventDraft } from "../contract/events.ts";
import { Refusal } from "../contract/refusal.ts";
import type { CreateSessionRequest } from "../contract/sessions.ts";
import { checkNotBusy } from "../session/busy.ts";
import { foldBackground } from "../session/fold.ts";
import { decideNote } from "../session/send.ts";
import { emptyState } from "../session/state.ts";
import { lastLink, nextLink } from "../store/chain.ts";
import { withLock } from "../store/file-lock.ts";
import type { SessionView } from "../store/session-view.ts";
import type { Store } from "../store/store.ts";
import type { CallContext } from "./api.ts";
import { resolveSessionId } from "./confined/access.ts";
import { createSession } from "./create-session.ts";

const MAX_RECAP_CHARACTERS = 8000;
const LAST_PREFIX = /^last:/;

/**
 * Creates the session `id` as the one that continues `reference`, which is a session's id or
 * `last:ID`. Returns the warnings for the caller.
 */
export function continueChain(
  call: CallContext,
  id: string,
  reference: string,
  request: CreateSessionRequest,
): Promise<string[]> {
  const { store } = call.api;
  const namedId = resolveSessionId(call, reference.replace(LAST_PREFIX, ""));

  // One lock for all chains: `last:` may name another session by the time that the lock is taken.
  return withLock(join(store.stateDir, "chains.lock"), async () => {
    if (store.has(id)) return [];

    // Someone else may have continued the chain, with a link that the caller may not reach.
    const linkId = LAST_PREFIX.test(reference) ? lastLink(store, namedId) : namedId;
    const previousId = resolveSessionId(call, linkId);
    checkNotContinued(store, previousId);
    return createNextSession(call, id, previousId, request);
  });
}

function checkNotContinued(store: Store, id: string): void {
  const nextId = nextLink(store, id);
  if (!nextId) return;

  throw new Refusal(
    "conflict",
    `Session ${id} is already continued by ${nextId}. Continue that one, or last:${id}.`,
    { reason: "already_continued", ids: [nextId] },
  );
}

async function createNextSession(
  { api, by, receipt }: CallContext,
  id: string,
  previousId: string,
  request: CreateSessionRequest,
): Promise<string[]> {
  const { workers, store } = api;
  let backgroundWork: EventDraft[] = [];

  const { warnings } = await createSession(api, {
    id,
    origin: { kind: "chain", parent: store.view(previousId).state, request },
    by,
    receipt,
    async prepareEvents() {
      checkNotBusy(store.view(previousId).state);

      // The mark comes first. One that a crash leaves pointing at nothing is ignored, so a chain
      // can never branch.
      const setup = { continued_by: id, archived: true };
      await workers.order(previousId, { type: "update", setup, by });

      const previous = store.view(previousId);
      backgroundWork = getBackgroundWork(previous);
      return [...getRecapNote(id, previous), ...getUnreadNotes(previous), ...backgroundWork];
    },
  });
  if (backgroundWork.length > 0) await workers.order(id, { type: "wake" });

  const { setup, totals } = store.view(previousId).state;
  if (!setup.recap && totals.steps > 0) {
    warnings.push(
      `Session ${previousId} had no recap to pass on. ` +
        "Send /recap to a session before you continue it.",
    );
  }
  return warnings;
}

function getRecapNote(id: string, previous: SessionView): EventDraft[] {
  const { recap } = previous.state.setup;
  if (!recap) return [];

  return decideNote(emptyState(id), {
    text: headOf(recap, MAX_RECAP_CHARACTERS),
    source: "the session that this one continues",
  });
}

/** Returns the notes that came after the model's last reply. */
function getUnreadNotes({ state, log }: SessionView): EventDraft[] {
  const notes: EventDraft[] = [];

  for (const seq of state.messages.toReversed()) {
    const event = log.read(seq);
    if (event.type !== "message.added") continue;

    const { message, by } = event;
    if (message.role === "assistant") break;
    if (message.kind === "note") notes.unshift({ type: "message.added", message, by });
  }
  return notes;
}

/** Returns the reminders and open delegations that a session gave up when it was continued. */
function getBackgroundWork({ state, log }: SessionView): EventDraft[] {
  // The update that marks it as continued clears them, so the log is replayed without updates.
  const unmarked = emptyState(state.id);
  for (const event of log.events(0)) {
    if (event.type !== "session.updated") foldBackground(unmarked, event);
  }

  const drafts: EventDraft[] = [];
  for (const reminder of unmarked.reminders.values()) {
    drafts.push({ type: "reminder.set", reminder });
  }
  for (const delegation of unmarked.delegations.values()) {
    drafts.push({ type: "delegate.started", delegation });
  }
  return drafts;
}
