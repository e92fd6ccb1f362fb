// Turns a session's events, logged or live, into the conversation that an editor shows.
import type { ContentBlock, SessionUpdate, ToolCallContent } from "@agentclientprotocol/sdk";
import type { Chi, ChiEvent, Image, Message } from "chi-sdk";
import { isChiError } from "../failure.ts";
import { joinParts } from "../terminal/entries.ts";
import { toNoticeEntry } from "../terminal/session-view.ts";
import { fence, notice, textBlock } from "./content.ts";
import type { SessionPaths } from "./folders.ts";
import { describeQuestion } from "./questions.ts";
import { StreamedText } from "./streamed-text.ts";
import { describeCall, describeResult } from "./tool-calls.ts";

interface Reply {
  id: string;
  text: StreamedText;
  reasoning: StreamedText;
}

/** The kinds of user message that are for the model alone, or that another event shows. */
const HIDDEN_KINDS = ["turn_note", "shell", "summary"];

/** Takes each event once, in order. */
export class Transcript {
  #reply: Reply | undefined;
  /** The running turn, if it is a command's. */
  #commandTurnId: string | undefined;
  /** The turn of each call that has no result yet, by the call's id. */
  readonly #openCalls = new Map<string, string | undefined>();
  /** The call under which each open question is shown, by the question's id. */
  readonly #questionCalls = new Map<string, string>();

  /** @param senderId The `client_id` of the editor's own prompts, which it shows already. */
  constructor(
    private readonly chi: Chi,
    private readonly sessionId: string,
    private readonly paths: SessionPaths,
    private readonly senderId: string,
  ) {}

  /** Returns the id of the tool call that an open question belongs to. */
  getQuestionCall(questionId: string): string {
    return this.#questionCalls.get(questionId) ?? questionId;
  }

  /** Returns what an event adds to the conversation. */
  async add(event: ChiEvent): Promise<SessionUpdate[]> {
    switch (event.type) {
      case "message.delta": {
        const { message_id, channel, offset, text } = event;
        if (channel !== "text" && channel !== "reasoning") return [];
        return this.#getReply(message_id)[channel].write(offset, text);
      }

      case "message.added":
        if (event.message.role === "assistant") return this.#addReply(event);
        return this.#addUserMessage(event.message);

      case "command.started":
        return this.#addUserMessage(event.message);

      case "tool.started": {
        // Described again, since a call through `call_tool` has now become the one that it meant.
        const call = describeCall(event.call, this.paths);
        return [{ sessionUpdate: "tool_call_update", ...call, status: "in_progress" }];
      }

      case "tool.finished":
        return this.#finishCall(event);

      case "question.asked":
        return this.#addQuestion(event);

      case "question.answered":
      case "question.withdrawn":
        return this.#settleQuestion(event);

      case "turn.started":
        this.#commandTurnId = event.is_command ? event.turn_id : undefined;
        return [];

      case "turn.ended":
        return this.#endTurn(event);

      // An editor shows the plan beside the conversation.
      case "plan.updated":
        return [];

      default:
        return describeNews(event);
    }
  }

  #getReply(id: string): Reply {
    if (this.#reply?.id === id) return this.#reply;

    const text = new StreamedText(id, "agent_message_chunk");
    const reasoning = new StreamedText(`${id}-thought`, "agent_thought_chunk");
    this.#reply = { id, text, reasoning };
    return this.#reply;
  }

  #addReply({ message, turn_id }: ChiEvent<"message.added">): SessionUpdate[] {
    const { id, text, reasoning = "", tool_calls = [] } = message;
    const reply = this.#getReply(id);
    const updates = [...reply.reasoning.write(0, reasoning), ...reply.text.write(0, text)];

    for (const call of tool_calls) {
      this.#openCalls.set(call.id, turn_id);
      const described = describeCall(call, this.paths);
      updates.push({ sessionUpdate: "tool_call", ...described, status: "pending" });
    }
    return updates;
  }

  async #addUserMessage(message: Message): Promise<SessionUpdate[]> {
    const { id: messageId, kind, source, text, images = [], files = [] } = message;
    if (source === this.senderId || HIDDEN_KINDS.includes(kind ?? "")) return [];

    const isTyped = kind === undefined || kind === "steer";
    if (!isTyped) return [notice("info", `${joinParts([kind, source], " from ")}: ${text}`)];

    const blocks = [
      textBlock(text),
      ...files.map(({ name }) => textBlock(`\n[attached: ${name}]`)),
      ...(await this.#readImages(images)),
    ];
    return blocks.map((content) => ({ sessionUpdate: "user_message_chunk", messageId, content }));
  }

  async #finishCall(event: ChiEvent<"tool.finished">): Promise<SessionUpdate[]> {
    const { tool_call_id: toolCallId = "", images = [] } = event.message;
    if (!this.#openCalls.delete(toolCallId)) return [];

    const { content = [], ...result } = describeResult(event, this.paths);
    const pictures = (await this.#readImages(images)).map(
      (image): ToolCallContent => ({ type: "content", content: image }),
    );
    const update = { toolCallId, ...result, content: [...content, ...pictures] };
    return [{ sessionUpdate: "tool_call_update", ...update }];
  }

  /** An editor asks only about a tool call, so a question that has none is shown as one. */
  #addQuestion({ question, asked_by, turn_id }: ChiEvent<"question.asked">): SessionUpdate[] {
    const callId = [...this.#openCalls.keys()].find((id) => `${asked_by}:`.includes(`:${id}:`));
    this.#questionCalls.set(question.id, callId ?? question.id);
    if (callId) return [];

    this.#openCalls.set(question.id, turn_id);
    const call = describeQuestion(question, question.id, this.paths);
    return [{ sessionUpdate: "tool_call", ...call, status: "pending" }];
  }

  #settleQuestion(event: ChiEvent<"question.answered" | "question.withdrawn">): SessionUpdate[] {
    const toolCallId = event.question_id;
    this.#questionCalls.delete(toolCallId);
    if (!this.#openCalls.delete(toolCallId)) return [];

    if (event.type === "question.withdrawn") return [failCall(toolCallId)];
    const update = { toolCallId, rawOutput: event.answer };
    return [{ sessionUpdate: "tool_call_update", ...update, status: "completed" }];
  }

  #endTurn({ turn_id, status, text }: ChiEvent<"turn.ended">): SessionUpdate[] {
    const updates: SessionUpdate[] = [];
    for (const [id, turnId] of this.#openCalls) {
      if (turnId !== turn_id) continue;

      this.#openCalls.delete(id);
      updates.push(failCall(id));
    }

    // The text of any other turn has been shown as the model's replies.
    const isCommand = status === "command" || turn_id === this.#commandTurnId;
    if (text && isCommand) {
      const content = textBlock(`\n${fence(text)}\n`);
      updates.push({ sessionUpdate: "agent_message_chunk", messageId: turn_id, content });
    }
    return updates;
  }

  #readImages(images: Image[]): Promise<ContentBlock[]> {
    return Promise.all(images.map((image) => this.#readImage(image)));
  }

  async #readImage({ id, mime, name }: Image): Promise<ContentBlock> {
    try {
      const bytes = await this.chi.call("get", "/v1/sessions/{id}/images/{image_id}", {
        path: { id: this.sessionId, image_id: id },
      });
      return { type: "image", mimeType: mime, data: Buffer.from(bytes).toString("base64") };
    } catch (error) {
      if (!isChiError(error, "not_found")) throw error;
      return textBlock(`\n[The image ${name} is no longer stored.]`);
    }
  }
}

function failCall(toolCallId: string): SessionUpdate {
  return { sessionUpdate: "tool_call_update", toolCallId, status: "failed" };
}

/** Returns the notice for an event that is beside the conversation, if it has one. */
function describeNews(event: ChiEvent): SessionUpdate[] {
  if (event.type === "turn.paused") {
    return [notice("warning", `The turn is paused until ${event.paused_until} (${event.code}).`)];
  }

  if (event.type === "turn.resumed") {
    return [notice("warning", "The session's worker died. The turn goes on in a new one.")];
  }

  if (event.type === "card") {
    const { title, body, level, actions } = event.card;
    const commands = actions.map(({ label, command }) => `${label}: ${command}`);
    const text = joinParts([title, body, ...commands], "\n\n");
    return title ? [notice(level === "warn" ? "warning" : "info", text)] : [];
  }

  const entry = toNoticeEntry(event);
  if (!entry?.text) return [];
  return [notice(entry.mark === "warning" ? "warning" : "info", entry.text)];
}
