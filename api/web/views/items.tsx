import type { Message } from "chi-sdk";
import type { VNode } from "preact";
import { Fold } from "../content/fold.tsx";
import { Icon } from "../content/icon.tsx";
import { Markdown } from "../content/markdown.tsx";
import { isTable, Output } from "../content/output.tsx";
import type { Remark } from "../state/remarks.ts";
import { getSessionLink } from "../state/route.ts";
import type { Call, Item } from "../state/timeline.ts";
import { Card } from "./card.tsx";
import { AttachedFiles, Images } from "./images.tsx";
import { DecisionLine, ToolCall, WholeOutput } from "./tool-call.tsx";
import { TurnChanges } from "./turn-changes.tsx";

const LONG_PROMPT = 3000;
const KINDS: Record<string, string> = {
  steer: "Steer",
  note: "Note",
  report: "Report",
  reminder: "Reminder",
  shell: "Command",
  summary: "Summary",
};

export function getMessageLabel({ kind, source }: Message): string {
  return [kind && (KINDS[kind] ?? kind), source].filter(Boolean).join(" from ");
}

/** What a person wrote stands as typed, in a bubble. What a program sent is folded. */
function Incoming({ message, at }: { message: Message; at: string }): VNode {
  const { kind, text } = message;
  const label = getMessageLabel(message);
  if (kind && kind !== "steer") {
    const summary = (
      <>
        <span class="tool-name">{label}</span> <span class="subject">{text.slice(0, 200)}</span>
      </>
    );
    return (
      <Fold summary={summary}>
        <Output>{text}</Output>
      </Fold>
    );
  }

  return (
    <div class="prompt" title={new Date(at).toLocaleString()}>
      {label && <p class="label">{label}</p>}
      <Images images={message.images} />
      <AttachedFiles files={message.files} />
      <p class="typed">{text.slice(0, LONG_PROMPT)}</p>
      {text.length > LONG_PROMPT && (
        <Fold summary="The rest">
          <p class="typed">{text.slice(LONG_PROMPT)}</p>
        </Fold>
      )}
    </div>
  );
}

interface ReplyProps {
  message: Pick<Message, "id" | "text" | "reasoning" | "interrupted">;
  calls?: Call[];
}

export function Reply({
  message: { id, text, reasoning, interrupted },
  calls = [],
}: ReplyProps): VNode {
  return (
    <div class="reply">
      {reasoning && (
        <Fold id={`thinking ${id}`} class="thinking" summary="Thinking">
          <p class="typed">{reasoning}</p>
        </Fold>
      )}
      {text && <Markdown text={text} />}
      {interrupted && <p class="decision">Interrupted</p>}
      {calls.map((entry) => (
        <ToolCall key={entry.call.id} entry={entry} />
      ))}
    </div>
  );
}

function Command({
  prompt,
  decisions,
  ending,
  outputId,
}: Extract<Item, { kind: "command" }>): VNode {
  return (
    <div class="command">
      <p>
        {!ending && <Icon name="spinner" />} <code>{prompt}</code>
      </p>
      {decisions.map((decision, place) => (
        <DecisionLine key={place} decision={decision} withQuestion />
      ))}
      {ending?.text && <Output class={isTable(ending.text) ? "columns" : ""}>{ending.text}</Output>}
      {outputId && <WholeOutput outputId={outputId} />}
    </div>
  );
}

function RemarkLine({ text, warn, more, sessionId }: Remark): VNode {
  if (more) {
    return (
      <Fold class={warn ? "remark warn" : "remark"} summary={text}>
        <Markdown text={more} />
      </Fold>
    );
  }

  return (
    <p class={warn ? "remark warn" : "remark"}>
      {text} {sessionId && <a href={getSessionLink(sessionId)}>Open it</a>}
    </p>
  );
}

export function ItemView({ item }: { item: Item }): VNode {
  switch (item.kind) {
    case "message":
      return <Incoming {...item} />;
    case "reply":
      return <Reply {...item} />;
    case "command":
      return <Command {...item} />;
    case "decision":
      return <DecisionLine {...item} withQuestion />;
    case "card":
      return <Card {...item} />;
    case "changes":
      return <TurnChanges {...item} />;
    case "remark":
      return <RemarkLine {...item} />;
  }
}
