// The `context` that a plugin's hooks, tools, commands and set-ups are given.
import { mkdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { type Clock, withTimeLimit } from "../../base/time-limit.ts";
import type { Card } from "../../contract/events.ts";
import type { Message as LoggedMessage } from "../../contract/messages.ts";
import type { LiveSession } from "../../engine/feature.ts";
import { newId } from "../../session/ids.ts";
import { decideSend } from "../../session/send.ts";
import { readIfPresent, replaceFile } from "../../store/durable.ts";
import { askModel } from "./ask-model.ts";
import { askUser } from "./ask-user.ts";
import { checkChoice, checkList, checkObject, checkText } from "./checks.ts";
import type { Context, Message } from "./plugin.ts";

const LEVELS = ["info", "warn"] as const;
const MAX_DATA_BYTES = 1024 * 1024;

/** Whose code a hook, tool, command or set-up is, and how many seconds it may take. */
export interface RunOptions {
  plugin: string;
  timeout: number;
}

/** The point in a session at which a plugin's code is run. */
export interface CallSite {
  turnId?: string;
  /** The same when a woken turn reaches this point again, so that a question finds its answer. */
  key: string;
  signal?: AbortSignal;
  /** Every call has its result, and the model is about to be asked. */
  beforeRequest?: boolean;
}

/** Runs a plugin's code with a context of its own. Rejects at the time limit or on an abort. */
export function runPluginCode<T>(
  session: LiveSession,
  { plugin, timeout }: RunOptions,
  site: CallSite,
  work: (context: Context) => T | Promise<T>,
): Promise<T> {
  return withTimeLimit(timeout, site.signal, (clock) =>
    work(createContext(session, plugin, site, clock)),
  );
}

/** Returns a copy of a message in the plugin API's form. */
export function toPluginMessage({ role, text, tool_calls = [] }: LoggedMessage): Message {
  const calls = tool_calls.map((call) => ({ name: call.name, arguments: call.arguments }));
  return { role, text, calls: structuredClone(calls) };
}

/** Returns the id of the running turn, unless that is a command. */
export function getModelTurnId({ state: { turn } }: LiveSession): string | undefined {
  return turn?.isCommand ? undefined : turn?.id;
}

function createContext(
  session: LiveSession,
  plugin: string,
  site: CallSite,
  clock: Clock,
): Context {
  const { state } = session;
  const { signal } = clock;
  let questionCount = 0;

  /** What a plugin shows after its turn has ended belongs to no turn. */
  function getOwnTurnId(): string | undefined {
    const hasEnded = state.turnsById.get(site.turnId ?? "")?.endSeq !== undefined;
    return hasEnded ? undefined : site.turnId;
  }

  function showCard(card: Card): void {
    session.commit([{ type: "card", turn_id: getOwnTurnId(), card }]);
  }

  return {
    sessionId: state.id,
    dir: state.dir,
    signal,
    data: openDataStore(join(session.sessionDir, "plugins", `${plugin}.json`)),
    get model() {
      return state.setup.model;
    },
    get usage() {
      return { ...state.totals.usage };
    },
    get dataDir() {
      const folder = join(session.config.paths.state, "plugins", plugin);
      mkdirSync(folder, { recursive: true, mode: 0o700 });
      return folder;
    },
    messages: () => session.conversation.messages.map(toPluginMessage),
    notify(givenText, givenLevel = "info") {
      const text = checkText("A notice", givenText);
      const level = checkChoice("A notice's level", givenLevel, LEVELS);
      session.commit([{ type: "notice", turn_id: getOwnTurnId(), code: "plugin", text, level }]);
    },
    card(card) {
      showCard(parseCard(plugin, card));
    },
    removeCard(id) {
      showCard({ id: parseCardId(plugin, id), title: "", body: "", level: "info", actions: [] });
    },
    ask(question) {
      const key = `plugin:${plugin}:${site.key}:${questionCount++}`;
      return clock.pausedFor(askUser(session, getOwnTurnId(), key, question, signal));
    },
    askModel: (prompt, options) => clock.pausedFor(askModel(session, prompt, options, signal)),
    steer(text) {
      const isInboxRead = site.beforeRequest === true && !signal.aborted;
      return steer(session, plugin, checkText("A steer", text), isInboxRead);
    },
    stopTurn: (reason) => stopTurn(session, plugin, checkText("The reason", reason)),
  };
}

function steer(session: LiveSession, plugin: string, text: string, isInboxRead: boolean): boolean {
  const turn_id = getModelTurnId(session);
  if (!turn_id) return false;

  const origin = { kind: "steer", source: `the plugin ${plugin}` };
  if (isInboxRead) {
    // A queued message would miss the request that it is meant for.
    const message: LoggedMessage = { id: newId("m"), role: "user", text, ...origin };
    session.commit([{ type: "message.added", turn_id, message }]);
  } else {
    session.commit(decideSend(session.state, { prompt: text, ...origin }));
  }
  return true;
}

function stopTurn(session: LiveSession, plugin: string, detail: string): boolean {
  const turnId = getModelTurnId(session);
  if (!turnId) return false;

  // This is not awaited, because the turn may itself be waiting for the plugin.
  session.interrupt(turnId, { status: "canceled", detail }).catch((error) => {
    session.log.error({ session: session.state.id, plugin, err: error }, "cannot stop a turn");
  });
  return true;
}

function parseCardId(plugin: string, id: unknown): string {
  return `${plugin}:${checkText("A card's id", id, 200)}`;
}

function parseCard(plugin: string, given: unknown): Card {
  const card = checkObject("A card", given, ["id", "title", "body", "level", "actions"]);
  return {
    id: parseCardId(plugin, card.id ?? newId("c")),
    title: checkText("A card's title", card.title, 500),
    body: card.body ? checkText("A card's body", card.body) : "",
    level: checkChoice("A card's level", card.level ?? "info", LEVELS),
    actions: checkList("A card's actions", card.actions).map(parseCardAction),
  };
}

function parseCardAction(given: unknown): Card["actions"][number] {
  const { label, command } = checkObject("An action", given, ["label", "command"]);
  return {
    label: checkText("An action's label", label, 200),
    command: checkText("An action's command", command),
  };
}

/** Keeps one plugin's values for one session in a JSON file. */
function openDataStore(path: string): Context["data"] {
  function readValues(): Map<string, unknown> {
    return new Map(Object.entries(JSON.parse(readIfPresent(path) ?? "{}")));
  }

  return {
    get: (key) => readValues().get(key),
    set(key, value) {
      const text = JSON.stringify(Object.fromEntries(readValues().set(key, value)));
      if (Buffer.byteLength(text) > MAX_DATA_BYTES) {
        throw new Error("A session's data is limited to 1 MiB. Use dataDir.");
      }

      mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
      replaceFile(path, text);
    },
  };
}
