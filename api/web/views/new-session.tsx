import { ChiError, type Schemas, type Session } from "chi-sdk";
import type { VNode } from "preact";
import { type Client, hasScope } from "../state/account.ts";
import { NEW_SESSION_DRAFT, type OutgoingMessage } from "../state/draft.ts";
import { getSessionLink } from "../state/route.ts";
import { NO_CHOICES, type SessionChoices, toSessionSettings } from "../state/session-choices.ts";
import type { SessionList } from "../state/session-list.ts";
import { useLoaded } from "../state/use-loaded.ts";
import { useStored } from "../state/use-stored.ts";
import { Composer } from "./composer.tsx";
import { SessionFields } from "./session-fields.tsx";
import { TopBar } from "./top-bar.tsx";

function Form({ client: { chi, outbox }, list }: { client: Client; list: SessionList }): VNode {
  const [choices, update] = useStored("new session", NO_CHOICES);
  const onChange = (change: Partial<SessionChoices>): void =>
    update((now) => ({ ...now, ...change }));
  const dir = choices.dir?.trim() ?? "";
  const commands = useLoaded((signal) => listCommands(chi, dir, signal), [chi, dir]);

  const start = ({ text, files }: OutgoingMessage): void => {
    const from = location.hash;
    const open = (session: Session): void => {
      list.put(session);
      if (location.hash !== from) return;

      // The other choices stay for the next job, but a branch can be used only once.
      onChange({ branch: "" });
      location.hash = getSessionLink(session.id);
    };
    outbox.start({ settings: toSessionSettings(choices), text }, { files, onDone: open });
  };

  return (
    <>
      <h2>What should chi work on?</h2>
      <SessionFields {...{ chi, list, choices, onChange }} />
      <Composer
        name={NEW_SESSION_DRAFT}
        placeholder="Describe the job"
        commands={commands.value?.items}
        onSend={start}
        once
      />
    </>
  );
}

export function NewSession({ client, list }: { client: Client; list: SessionList }): VNode {
  return (
    <main class="page">
      <TopBar title="New session" />
      <div class="new-session">
        {hasScope(client, "send") ? (
          <Form client={client} list={list} />
        ) : (
          <p class="empty">This token can only read.</p>
        )}
      </div>
    </main>
  );
}

/** A folder that is still being typed has the commands that every session has. */
async function listCommands(
  chi: Client["chi"],
  dir: string,
  signal: AbortSignal,
): Promise<Schemas["SlashCommandList"]> {
  const list = (folder?: string): Promise<Schemas["SlashCommandList"]> =>
    chi.call("get", "/v1/commands", { query: { limit: 1000, dir: folder }, signal });
  if (!dir) return list();

  return list(dir).catch((error) => {
    if (error instanceof ChiError) return list();
    throw error;
  });
}
