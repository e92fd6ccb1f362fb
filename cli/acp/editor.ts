import { randomUUID } from "node:crypto";
import {
  type AgentContext,
  type ClientCapabilities,
  methods,
  type SessionUpdate,
} from "@agentclientprotocol/sdk";
import { textBlock } from "./content.ts";

/** The editor, as one session speaks to it. */
export class Editor {
  /** The last update of each type that replaces the one before it, as JSON. */
  readonly #states = new Map<string, string>();

  constructor(
    readonly client: AgentContext,
    readonly capabilities: ClientCapabilities,
    readonly sessionId: string,
  ) {}

  /** Sends updates in order. An editor that has no notices gets them in the conversation. */
  send(...updates: SessionUpdate[]): Promise<void> {
    const hasNotices = Boolean(this.capabilities.session?.notices);
    return this.#notify(hasNotices ? updates : updates.map(noticeToMessage));
  }

  /** As `send`, for what happened earlier. A notice may only tell of the present. */
  sendHistory(...updates: SessionUpdate[]): Promise<void> {
    return this.#notify(updates.map(noticeToMessage));
  }

  /** Sends a whole state, such as the plan, unless the editor has just that already. */
  async sendState(update: SessionUpdate): Promise<void> {
    if (this.rememberState(update)) await this.#notify([update]);
  }

  /** Records a state that the editor has or assumes. Returns whether it is a new one. */
  rememberState(update: SessionUpdate): boolean {
    const json = JSON.stringify(update);
    const isNew = this.#states.get(update.sessionUpdate) !== json;

    this.#states.set(update.sessionUpdate, json);
    return isNew;
  }

  async #notify(updates: SessionUpdate[]): Promise<void> {
    const { client, sessionId } = this;
    const method = methods.client.session.update;
    await Promise.all(updates.map((update) => client.notify(method, { sessionId, update })));
  }
}

function noticeToMessage(update: SessionUpdate): SessionUpdate {
  if (update.sessionUpdate !== "notice") return update;

  const quoted = update.title.replace(/[\\`*_<[]/g, "\\$&").replace(/^/gm, "> ");
  const content = textBlock(`\n\n${quoted}\n\n`);
  return { sessionUpdate: "agent_message_chunk", messageId: randomUUID(), content };
}
