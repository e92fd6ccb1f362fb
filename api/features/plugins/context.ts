import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { type Clock, withTimeLimit } from "../../base/time-limit.ts";
import type { Card } from "../../contract/events.ts";
import type { Message as LoggedMessage } from "../../contract/messages.ts";
import type { LiveSession } from "../../engine/feature.ts";
import type { currentRequest } from "../../engine/generate.ts";
import { newId } from "../../session/ids.ts";
import type { decideSend } from "../../session/send.ts";
import { askModel } from "./ask-model.ts";
import { askUser } from "./ask-user.ts";
import { checkChoice, checkList, checkObject, checkText } from "./checks.ts";
import type { Context, Message } from "./plugin.ts";
import { pluginData } from "./plugin-data.ts";

/** The session, and the engine's functions that a part cannot import without a second copy of the contract. */
export interface Engine {
  session: LiveSession;
  currentRequest: typeof currentRequest;
  decideSend: typeof decideSend;
}

/** What a plugin's code is being run for. */
export interface Occasion {
  turnId?: string;
  /** The same when a woken turn reaches this point again, so that a question finds its answer. */
  key: string;
  signal?: AbortSignal;
  /** Every call has its result and the model is about to be asked. */
  beforeRequest?: boolean;
}

const LEVELS = ["info", "warn"] as const;

export function publicMessage({ role, text, tool_calls = [] }: LoggedMessage): Message {
  return {
    role,
    text,
    calls: tool_calls.map((call) =>
      structuredClone({ name: call.name, arguments: call.arguments }),
    ),
  };
}

const cardId = (plugin: string, id: unknown): string =>
  `${plugin}:${checkText("A card's id", id, 200)}`;

function cardOf(plugin: string, given: unknown): Card {
  const card = checkObject("A card", given, ["id", "title", "body", "level", "actions"]);
  return {
    id: cardId(plugin, card.id ?? newId("c")),
    title: checkText("A card's title", card.title, 500),
    body: card.body ? checkText("A card's body", card.body) : "",
    level: checkChoice("A card's level", card.level ?? "info", LEVELS),
    actions: checkList("A card's actions", card.actions).map((action) => {
      const { label, command } = checkObject("An action", action, ["label", "command"]);
      return {
        label: checkText("An action's label", label, 200),
        command: checkText("An action's command", command),
      };
    }),
  };
}

function contextOf(engine: Engine, plugin: string, occasion: Occasion, clock: Clock): Context {
  const { session } = engine;
  const { state } = session;
  const { signal } = clock;
  const runningTurn = (): string | undefined =>
    state.turn?.isCommand ? undefined : state.turn?.id;
  /** What a plugin shows after its turn has ended belongs to no turn. */
  const ownTurn = (): string | undefined =>
    state.turnsById.get(occasion.turnId ?? "")?.endSeq === undefined ? occasion.turnId : undefined;
  let questions = 0;
  return {
    sessionId: state.id,
    dir: state.dir,
    signal,
    data: pluginData(session.sessionDir, plugin),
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
    messages: () => session.conversation.messages.map(publicMessage),
    notify(text, level = "info") {
      const notice = {
        text: checkText("A notice", text),
        level: checkChoice("A notice's level", level, LEVELS),
      };
      session.commit([{ type: "notice", turn_id: ownTurn(), code: "plugin", ...notice }]);
    },
    card(card) {
      session.commit([{ type: "card", turn_id: ownTurn(), card: cardOf(plugin, card) }]);
    },
    removeCard(id) {
      const card = { id: cardId(plugin, id), title: "", body: "", level: "info", actions: [] };
      session.commit([{ type: "card", turn_id: ownTurn(), card }]);
    },
    ask: (question) =>
      clock.pausedFor(
        askUser(
          session,
          ownTurn(),
          `plugin:${plugin}:${occasion.key}:${questions++}`,
          question,
          signal,
        ),
      ),
    askModel: (prompt, options) => clock.pausedFor(askModel(engine, prompt, options, signal)),
    steer(given) {
      const [text, turn_id] = [checkText("A steer", given), runningTurn()];
      if (!turn_id) return false;
      const from = { kind: "steer", source: `the plugin ${plugin}` };
      // The turn has just read its inbox, so a queued message would miss the request that it is meant for.
      session.commit(
        occasion.beforeRequest && !signal.aborted
          ? [
              {
                type: "message.added",
                turn_id,
                message: { id: newId("m"), role: "user", text, ...from },
              },
            ]
          : engine.decideSend(state, { prompt: text, ...from }),
      );
      return true;
    },
    stopTurn(reason) {
      const [detail, turnId] = [checkText("The reason", reason), runningTurn()];
      if (!turnId) return false;
      // Not awaited: the turn may itself be waiting for the caller.
      session
        .interrupt(turnId, { status: "canceled", detail })
        .catch((error) =>
          session.log.error({ session: state.id, plugin, err: error }, "cannot stop a turn"),
        );
      return true;
    },
  };
}

/** Runs a plugin's code with a context of its own, within a time limit. */
export function invoke<T>(
  engine: Engine,
  { plugin, timeout }: { plugin: string; timeout: number },
  occasion: Occasion,
  work: (context: Context) => T | Promise<T>,
): Promise<T> {
  return withTimeLimit(timeout, occasion.signal, (clock) =>
    work(contextOf(engine, plugin, occasion, clock)),
  );
}
