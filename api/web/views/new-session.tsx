import { ChiError, type Schemas, type Session } from "chi-sdk";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { Problem } from "../content/output.tsx";
import { type Client, hasScope } from "../state/account.ts";
import { NEW_SESSION_DRAFT, type OutgoingMessage } from "../state/draft.ts";
import { useObserved } from "../state/observable.ts";
import { getSessionLink } from "../state/route.ts";
import { compareNewestFirst, type SessionList } from "../state/session-list.ts";
import { useLoaded } from "../state/use-loaded.ts";
import { Composer } from "./composer.tsx";
import { TopBar } from "./top-bar.tsx";

const THINKING = ["off", "low", "medium", "high"] as const;
const MAX_FOLDERS = 20;

function listRecentFolders(sessions: Session[]): string[] {
  const folders = sessions.toSorted(compareNewestFirst).map((session) => session.dir);
  return [...new Set(folders)].slice(0, MAX_FOLDERS);
}

function Form({ client: { chi, outbox }, list }: { client: Client; list: SessionList }): VNode {
  const { sessions } = useObserved(list);
  const folders = listRecentFolders([...sessions.values()]);
  const models = useLoaded((signal) => chi.call("get", "/v1/models", { signal }), [chi]);

  const [typedDir, setDir] = useState<string>();
  const [model, setModel] = useState("");
  const [level, setLevel] = useState("");
  const dir = typedDir ?? folders[0] ?? "";
  const commands = useLoaded((signal) => listCommands(chi, dir.trim(), signal), [chi, dir]);
  const defaultModel = models.value?.items.find((item) => item.default);

  const start = ({ text, files }: OutgoingMessage): void => {
    if (!dir.trim())
      throw new Error("Name the folder to work in: an absolute path on the server's machine.");

    const settings = {
      dir: dir.trim(),
      model: model || undefined,
      thinking: THINKING.find((one) => one === level),
    };
    const from = location.hash;
    const open = (session: Session): void => {
      list.put(session);
      if (location.hash === from) location.hash = getSessionLink(session.id);
    };
    outbox.start({ settings, text }, { files, onDone: open });
  };

  return (
    <>
      <h2>What should chi work on?</h2>
      <div class="fields">
        <label class="wide">
          Folder on the server
          <input
            list="folders"
            value={dir}
            placeholder="/srv/app"
            autocapitalize="off"
            spellcheck={false}
            // Once it has the focus, a session that starts elsewhere no longer changes it.
            onFocus={() => setDir(dir)}
            onInput={(event) => setDir(event.currentTarget.value)}
          />
          <datalist id="folders">
            {folders.map((folder) => (
              <option key={folder} value={folder} />
            ))}
          </datalist>
        </label>
        <label>
          Model
          <select value={model} onChange={(event) => setModel(event.currentTarget.value)}>
            <option value="">{defaultModel ? `${defaultModel.id} (default)` : "Default"}</option>
            {models.value?.items
              .filter((item) => item !== defaultModel)
              .map(({ id }) => (
                <option key={id}>{id}</option>
              ))}
          </select>
        </label>
        <label>
          Thinking
          <select value={level} onChange={(event) => setLevel(event.currentTarget.value)}>
            <option value="">default</option>
            {THINKING.map((one) => (
              <option key={one}>{one}</option>
            ))}
          </select>
        </label>
      </div>
      <Problem text={models.error} />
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
