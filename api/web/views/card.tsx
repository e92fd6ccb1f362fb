import type { Schemas } from "chi-sdk";
import type { VNode } from "preact";
import { Markdown } from "../content/markdown.tsx";
import { Problem } from "../content/output.tsx";
import { hasScope } from "../state/account.ts";
import { useAction } from "../state/failure.ts";
import { useSession } from "./session-context.ts";

export function Card({ card: { title, body, level, actions } }: { card: Schemas["Card"] }): VNode {
  const session = useSession();
  const { error, run } = useAction();
  const act = (prompt: string): void =>
    run(() => session.chi.send(session.path.id, { prompt, commands: true }));

  return (
    <div class={level === "warn" ? "card warn" : "card"}>
      <h2>{title}</h2>
      <Markdown text={body} />
      {hasScope(session, "send") && actions.length > 0 && (
        <div class="choices">
          {actions.map(({ label, command }) => (
            <button
              key={label}
              type="button"
              class="button"
              title={command}
              onClick={() => act(command)}
            >
              {label}
            </button>
          ))}
        </div>
      )}
      <Problem text={error} />
    </div>
  );
}
