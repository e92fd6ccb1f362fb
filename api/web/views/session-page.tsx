import type { VNode } from "preact";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { getBaseName } from "../content/format.ts";
import { Icon } from "../content/icon.tsx";
import { Problem } from "../content/problem.tsx";
import { type Client, hasScope } from "../state/account.ts";
import { Conversation, type ConversationState } from "../state/conversation.ts";
import { useObserved } from "../state/observable.ts";
import { getSessionLink, LIST_LINK, type SessionView } from "../state/route.ts";
import { getProjectFolder } from "../state/session-choices.ts";
import { getSessionName, type SessionList } from "../state/session-list.ts";
import { useDenials } from "../state/use-denials.ts";
import { ContextMeter } from "./context-meter.tsx";
import { Deleted } from "./deleted.tsx";
import { FolderFiles } from "./folder-files.tsx";
import { getQuestionHeading, QuestionPanel } from "./question.tsx";
import { Review } from "./review/review.tsx";
import { describePause, SessionBar } from "./session-bar.tsx";
import { SessionComposer } from "./session-composer.tsx";
import { SessionContext } from "./session-context.ts";
import { SessionDetails } from "./session-details.tsx";
import { TopBar } from "./top-bar.tsx";
import { Transcript } from "./transcript.tsx";

/** What a screen reader is told: a question or a turn's end, but not every word that streams. */
function getAnnouncement({ question, turnId, events }: ConversationState): string {
  if (question) return `Needs an answer: ${getQuestionHeading(question)}`;
  if (turnId) return "Working";

  const ending = events.findLast((event) => event.type === "turn.ended");
  return ending ? `The turn ended: ${ending.status.replace("_", " ")}` : "";
}

export function SessionPage({
  client,
  id,
  list,
  view,
}: {
  client: Client;
  id: string;
  list: SessionList;
  view: SessionView;
}): VNode {
  const conversation = useMemo(() => new Conversation(client.chi, id), [client, id]);
  const open = useMemo(() => ({ ...client, path: { id } }), [client, id]);
  useLayoutEffect(() => conversation.start(), [conversation]);
  const state = useObserved(conversation);
  const { session, events, turnId, question, reconnecting, error, deleted } = state;
  const [showsDetails, setShowsDetails] = useState(false);
  const [jumps, setJumps] = useState(0);
  const more = useRef<HTMLButtonElement>(null);
  useLayoutEffect(() => session && list.put(session), [session]);
  useLayoutEffect(() => (deleted ? list.remove(session?.id ?? id) : undefined), [deleted]);
  // As the dialog goes: before that the page is inert, and a frame later the person may be typing
  // elsewhere.
  useLayoutEffect(() => (showsDetails ? () => more.current?.focus() : undefined), [showsDetails]);

  const denied = useDenials(client.chi, session, events);
  const pause = session && describePause(session, events);
  const inConversation = view.name === "conversation" || deleted;

  const closeDetails = (): void => setShowsDetails(false);
  const leave = (): void => {
    list.remove(session?.id ?? id);
    if (location.hash.startsWith(getSessionLink(id))) location.hash = LIST_LINK;
  };

  // There from the start, so that it takes the focus as the person arrives, and not whenever the
  // session has loaded.
  const composing =
    inConversation && hasScope(client, "send") && !deleted && (session !== undefined || !error);
  const about =
    session &&
    [getBaseName(getProjectFolder(session)), session.model, session.archived && "archived"].filter(
      Boolean,
    );
  const setup = useMemo(
    () =>
      events.findLast((event) => event.type === "session.updated" && event.setup.plugin_commands),
    [events],
  );

  return (
    <SessionContext.Provider value={open}>
      <main class="page">
        <TopBar title={session ? getSessionName(session) : "Session"} about={about?.join(" · ")}>
          {session && <ContextMeter context={session.context} />}
          {session && !deleted && (
            <button
              ref={more}
              type="button"
              class="round"
              aria-label="Details and actions"
              onClick={() => setShowsDetails(true)}
            >
              <Icon name="more" />
            </button>
          )}
        </TopBar>
        {!deleted && (
          <SessionBar
            session={session}
            view={view.name}
            denials={denied.denials.length}
            onDetails={() => setShowsDetails(true)}
          />
        )}
        <div role="status">
          {pause && <p class="banner">{pause}</p>}
          {reconnecting && <p class="banner">Reconnecting…</p>}
          <span class="unseen">{getAnnouncement(state)}</span>
        </div>
        {!session && <div class="scroller" />}
        {session && inConversation && (
          <Transcript conversation={conversation} state={state} jumps={jumps} />
        )}
        {session && !deleted && view.name === "changes" && (
          <Review session={session} events={events} />
        )}
        {session && !deleted && view.name === "files" && (
          <FolderFiles dir={getProjectFolder(session)} place={view.place} />
        )}
        <div class="dock">
          <Problem text={error ?? session?.problem} />
          {question && inConversation && <QuestionPanel key={question.id} question={question} />}
          {deleted && <Deleted id={id} />}
          {composing && (
            <SessionComposer
              turnId={turnId}
              setupSeq={setup?.seq}
              onSent={() => setJumps((count) => count + 1)}
            />
          )}
        </div>
        {showsDetails && session && !deleted && (
          <SessionDetails
            session={session}
            denied={denied}
            onClose={closeDetails}
            onDeleted={leave}
          />
        )}
      </main>
    </SessionContext.Provider>
  );
}
