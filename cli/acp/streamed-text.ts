import type { SessionUpdate } from "@agentclientprotocol/sdk";
import { textBlock } from "./content.ts";

/**
 * The text or the thinking of one reply. chi sends it again after a reconnection, and replaces it
 * when a request is retried, while an editor can only be sent more.
 */
export class StreamedText {
  #current = "";
  #shown = "";
  #restarts = 0;

  constructor(
    private readonly messageId: string,
    private readonly sessionUpdate: "agent_message_chunk" | "agent_thought_chunk",
  ) {}

  /** Replaces all from `offset` on, and returns what the editor has yet to see. */
  write(offset: number, text: string): SessionUpdate[] {
    const isAppended = offset === this.#current.length && offset === this.#shown.length;
    const wasInStep = this.#current === this.#shown;
    this.#current = this.#current.slice(0, offset) + text;

    return isAppended && wasInStep ? this.#show(text) : this.#catchUp();
  }

  #catchUp(): SessionUpdate[] {
    // The logged reply may lack the blank lines that the streamed one began with.
    const current = this.#current.trimStart();
    const shown = this.#shown.trimStart();

    if (shown.startsWith(current)) return [];
    if (current.startsWith(shown)) return this.#show(current.slice(shown.length));

    this.#restarts += 1;
    return this.#show(`\n\n${current}`);
  }

  #show(text: string): SessionUpdate[] {
    this.#shown = this.#current;
    if (text === "") return [];

    const messageId = this.#restarts ? `${this.messageId}-${this.#restarts}` : this.messageId;
    return [{ sessionUpdate: this.sessionUpdate, messageId, content: textBlock(text) }];
  }
}
