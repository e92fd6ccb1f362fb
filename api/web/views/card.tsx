import type { Schemas } from "chi-sdk";
import type { VNode } from "preact";
import { Markdown } from "../content/markdown.tsx";
import { hasScope } from "../state/account.ts";
import { ActionButton } from "./action-button.tsx";
import { useSession } from "./session-context.ts";

export function Card({ card: { title, body, level, actions } }: { card: Schemas["Card"] }): VNode {
  const session = useSession();
  const sessionId = session.path.id;
  const getSubject = (command: string): string => `command ${sessionId} ${command}`;
  const act = (text: string): void =>
    session.outbox.send({ sessionId, text }, { subject: getSubject(text) });

  return (
    <div class={level === "warn" ? "card warn" : "card"}>
      <h2>{title}</h2>
      <Markdown text={body} />
      {hasScope(session, "send") && actions.length > 0 && (
        <div class="choices">
          {actions.map(({ label, command }) => (
            <ActionButton
              key={label}
              subject={getSubject(command)}
              class="button"
              title={command}
              onClick={() => act(command)}
            >
              {label}
            </ActionButton>
          ))}
        </div>
      )}
    </div>
  );
}
