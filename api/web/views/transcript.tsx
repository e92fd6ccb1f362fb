import type { VNode } from "preact";
import { useEffect, useMemo } from "preact/hooks";
import { Markdown } from "../content/markdown.tsx";
import { Problem } from "../content/problem.tsx";
import type { Conversation, ConversationState } from "../state/conversation.ts";
import { useMatch } from "../state/route.ts";
import { buildTimeline, findItem } from "../state/timeline.ts";
import { useAction } from "../state/use-action.ts";
import { Found } from "./found.tsx";
import { ItemView, Reply } from "./items.tsx";
import { Pending } from "./pending.tsx";
import { Scroller } from "./scroller.tsx";

function describeActivity(live: ConversationState["live"]): string {
  if (!live) return "Working";
  return live.text ? "Writing" : "Thinking";
}

interface TranscriptProps {
  conversation: Conversation;
  state: ConversationState;
  jumps: number;
}

export function Transcript({ conversation, state, jumps }: TranscriptProps): VNode {
  const { session, events, earlier, live, turnId, question } = state;
  const loading = useAction();
  const timeline = useMemo(() => buildTimeline(events), [events]);

  const match = useMatch();
  useEffect(() => {
    const isLoaded = !match || !earlier || match.seq >= (events[0]?.seq ?? 0);
    if (!isLoaded) loading.run(() => conversation.loadEarlier(match.seq));
  }, [match?.seq]);

  // Kept from one delta to the next, so that streaming costs the same in a long session as in a
  // short one.
  const past = useMemo(() => {
    const found = match && findItem(timeline, events, match.seq);

    return timeline.items.map((item) => {
      const key = `${item.seq} ${item.kind}`;
      const view = <ItemView key={key} item={item} />;
      return match && item === found ? (
        <Found key={key} words={match.words}>
          {view}
        </Found>
      ) : (
        view
      );
    });
  }, [timeline, match?.seq, match?.words]);

  return (
    <Scroller first={events[0]?.seq} jumps={jumps}>
      {earlier && (
        <button
          type="button"
          class="button earlier"
          onClick={() => loading.run(() => conversation.loadEarlier())}
        >
          Show earlier messages
        </button>
      )}
      <Problem text={loading.error} />
      {past}
      {live && <Reply key={live.id} message={live} />}
      {turnId && !question && <p class="working">{describeActivity(live)}</p>}
      {!turnId && past.length === 0 && !earlier && <p class="empty">No messages yet.</p>}
      {!turnId && session?.recap && (
        <div class="card recap">
          <h2>Recap</h2>
          <Markdown text={session.recap} />
        </div>
      )}
      <Pending timeline={timeline} />
    </Scroller>
  );
}
