import { join } from "node:path";
import { withLock } from "../base/file-lock.ts";
import { type Draft, LOG_FORMAT } from "../contract/events.ts";
import { Refusal } from "../contract/refusal.ts";
import type { createSession } from "../contract/routes/sessions.ts";
import type { SessionSetup } from "../contract/sessions.ts";
import type { Call } from "../http/handler.ts";
import { checkNotBusy } from "../session/busy.ts";
import { foldBackground } from "../session/fold.ts";
import { inheritedSetup } from "../session/fork.ts";
import { decideNote } from "../session/send.ts";
import { emptyState } from "../session/state.ts";
import { lastLink, nextLink } from "../store/chain.ts";
import type { SessionView } from "../store/session-view.ts";
import { headOf } from "../tools/cut-output.ts";
import { allowedFolder } from "../workspace/folder.ts";
import { newSetup } from "./new-session.ts";

const RECAP_CHARACTERS = 8000;

/** Without what describes the old conversation rather than how to work. */
function linkSetup(setup: SessionSetup): SessionSetup {
  const { recap: _recap, plugin_commands: _commands, ...kept } = inheritedSetup(setup);
  return kept;
}

/** The reminders and open delegations that a session gave up when it was marked as continued. */
function handedOver({ state, log }: SessionView): Draft[] {
  const held = emptyState(state.id);
  for (const event of log.events(0))
    if (event.type !== "session.updated") foldBackground(held, event);
  return [
    ...[...held.reminders.values()].map((reminder): Draft => ({ type: "reminder.set", reminder })),
    ...[...held.delegations.values()].map(
      (delegation): Draft => ({ type: "delegate.started", delegation }),
    ),
  ];
}

/** The notes that came after the model's last reply. */
function unreadNotes({ state, log }: SessionView): Draft[] {
  const notes: Draft[] = [];
  for (const seq of state.messages.toReversed()) {
    const event = log.read(seq);
    if (event.type !== "message.added") continue;
    const { message, by } = event;
    if (message.role === "assistant") break;
    if (message.kind === "note") notes.unshift({ type: "message.added", message, by });
  }
  return notes;
}

/** Makes the session `id` the next link after `given`, which is an id or `last:ID`. Returns its warnings. */
export function continueChain(
  call: Call<typeof createSession>,
  given: string,
  id: string,
): Promise<string[]> {
  const { api, body, by, receipt } = call;
  const { hub } = api;
  const { store } = hub;
  const named = store.resolve(given.replace(/^last:/, ""));
  // One lock for all chains, because `last:` may name another session by the time that the lock is had.
  return withLock(join(store.stateDir, "chains.lock"), async () => {
    if (store.has(id)) return [];
    const continues = given.startsWith("last:") ? lastLink(store, named) : named;
    const next = nextLink(store, continues);
    if (next) {
      const detail = `Session ${continues} is already continued by ${next}. Continue that one, or last:${continues}.`;
      throw new Refusal("conflict", detail, { reason: "already_continued", ids: [next] });
    }
    const { state } = store.view(continues);
    const dir = allowedFolder(api.config, state.dir);
    const { setup, warnings } = await newSetup(api, body, linkSetup(state.setup), dir);
    checkNotBusy(store.view(continues).state);

    // The mark comes first: one that a crash leaves pointing at nothing is ignored, so the chain can never fork.
    await hub.order(continues, { type: "update", setup: { continued_by: id, archived: true }, by });
    const old = store.view(continues);
    const { recap } = old.state.setup;
    const work = handedOver(old);
    const note = recap && {
      text: headOf(recap, RECAP_CHARACTERS),
      source: "the session that this one continues",
    };
    store.create(id, [
      {
        type: "session.created",
        format: LOG_FORMAT,
        session_id: id,
        dir,
        setup,
        continues,
        by,
        receipt,
      },
      ...(note ? decideNote(emptyState(id), note) : []),
      ...unreadNotes(old),
      ...work,
    ]);
    if (work.length > 0) await hub.order(id, { type: "wake" });
    const blank = `Session ${continues} had no recap to pass on. Send /recap to a session before you continue it.`;
    return recap || old.state.totals.steps === 0 ? warnings : [...warnings, blank];
  });
}
