// A stretch of a session's log, as the things that a person sees.
import type { ChiEvent, Message, Question, Schemas } from "chi-sdk";
import { findRemark, type Remark } from "./remarks.ts";

export interface Call {
  call: Schemas["ToolCall"];
  started?: boolean;
  result?: Message;
  /** How the approval or question of this call was settled. */
  decision?: Decision;
}

export interface Decision {
  question?: Question;
  answer: Schemas["Answer"];
  by?: string;
}

type Body =
  | { kind: "message"; message: Message; at: string }
  | { kind: "reply"; message: Message; calls: Call[] }
  | {
      kind: "command";
      prompt: string;
      decisions: Decision[];
      ending?: ChiEvent<"turn.ended">;
      outputId?: string;
    }
  | { kind: "decision"; decision: Decision }
  | { kind: "card"; card: Schemas["Card"] }
  | { kind: "changes"; turnId: string }
  | ({ kind: "remark" } & Remark);

export type Item = Body & { seq: number; turnId?: string };
export type LoggedEvent = Exclude<ChiEvent, { type: "message.delta" }>;

export interface Timeline {
  items: Item[];
  /** Turns that have not started, by id. */
  queue: Map<string, Message>;
  /** Steers and notes that the model has not read, by id. */
  unread: Map<string, Message>;
}

/** The stretch may begin anywhere, so nothing here counts on having seen an earlier event. */
class TimelineBuilder implements Timeline {
  items: Item[] = [];
  readonly queue = new Map<string, Message>();
  readonly unread = new Map<string, Message>();
  private readonly calls = new Map<string, Call>();
  private readonly commands = new Map<string, Extract<Item, { kind: "command" }>>();
  private readonly asked = new Map<string, ChiEvent<"question.asked">>();
  private readonly undone = new Map<string, Item[]>();
  private readonly changedFiles = new Set<string>();

  addEvent(event: LoggedEvent): void {
    // The remark needs the queue as it was before the event.
    const remark = findRemark(event, this.queue.get(event.turn_id ?? ""));
    this.apply(event);
    if (remark) this.add(event, { kind: "remark", ...remark });
  }

  private apply(event: LoggedEvent): void {
    switch (event.type) {
      case "turn.queued":
        this.queue.set(event.turn_id, event.message);
        break;
      case "turn.started":
        this.queue.delete(event.turn_id);
        break;
      case "turn.changed_files":
        this.changedFiles.add(event.turn_id);
        break;
      case "turn.ended":
        this.endTurn(event);
        break;
      case "message.queued":
        this.unread.set(event.message.id, event.message);
        break;
      case "message.added":
        this.addMessage(event);
        break;
      case "command.started":
        this.startCommand(event);
        break;
      case "tool.started":
        this.getOrAddCall(event, event.call).started = true;
        break;
      case "tool.finished":
        this.finishCall(event);
        break;
      case "question.asked":
        this.asked.set(event.question.id, event);
        break;
      case "question.answered":
        this.addDecision(event);
        break;
      case "card":
        this.showCard(event);
        break;
      case "context.rewritten":
        if (event.before_turn) this.removeTurn(event.before_turn);
        if (event.redone_turn) this.restoreTurn(event.redone_turn);
        break;
    }
  }

  private add<Added extends Body>(
    { seq, turn_id }: LoggedEvent,
    body: Added,
  ): Added & Pick<Item, "seq" | "turnId"> {
    const item = { seq, turnId: turn_id, ...body };
    this.items.push(item);
    return item;
  }

  private addMessage(event: ChiEvent<"message.added">): void {
    const { message, at } = event;
    const command = this.commands.get(event.turn_id ?? "");
    this.unread.delete(message.id);

    if (message.role === "assistant") {
      const calls = (message.tool_calls ?? []).map((call) => ({ call }));
      for (const entry of calls) this.calls.set(entry.call.id, entry);
      this.add(event, { kind: "reply", message, calls });
      return;
    }

    if (message.kind === "shell" && command) {
      command.outputId = message.output_id;
      return;
    }

    // A turn note tells the model what the turn's ending tells the person.
    if (message.kind !== "turn_note") this.add(event, { kind: "message", message, at });
  }

  private startCommand(event: ChiEvent<"command.started">): void {
    this.commands.set(
      event.turn_id,
      this.add(event, { kind: "command", prompt: event.message.text, decisions: [] }),
    );
  }

  private endTurn(event: ChiEvent<"turn.ended">): void {
    const { turn_id: turnId } = event;
    const command = this.commands.get(turnId);
    this.queue.delete(turnId);
    if (command) command.ending = event;
    else if (event.status === "command")
      this.add(event, { kind: "command", prompt: "", decisions: [], ending: event });
    if (this.changedFiles.has(turnId)) this.add(event, { kind: "changes", turnId });
  }

  private getOrAddCall(event: LoggedEvent, call: Call["call"]): Call {
    const known = this.calls.get(call.id);
    if (known) return known;

    const entry = { call };
    this.calls.set(call.id, entry);
    this.add(event, {
      kind: "reply",
      message: { id: call.id, role: "assistant", text: "" },
      calls: [entry],
    });
    return entry;
  }

  private finishCall(event: ChiEvent<"tool.finished">): void {
    const { tool_call_id: id = "", tool_name: name = "" } = event.message;
    this.getOrAddCall(event, { id, name, arguments: {} }).result = event.message;
  }

  private addDecision(event: ChiEvent<"question.answered">): void {
    const asked = this.asked.get(event.question_id);
    // A client tool's result is shown with its call.
    if (asked?.question.call) return;

    const decision = { question: asked?.question, answer: event.answer, by: event.by?.token };
    const call = this.calls.get(asked?.asked_by.split(":")[1] ?? "");
    const command = this.commands.get(event.turn_id);
    if (call) call.decision = decision;
    else if (command) command.decisions.push(decision);
    else this.add(event, { kind: "decision", decision });
  }

  private showCard(event: ChiEvent<"card">): void {
    this.items = this.items.filter(
      (item) => item.kind !== "card" || item.card.id !== event.card.id,
    );
    // One with no title only takes its namesake away.
    if (event.card.title) this.add(event, { kind: "card", card: event.card });
  }

  private removeTurn(turnId: string): void {
    this.undone.set(
      turnId,
      this.items.filter((item) => item.turnId === turnId),
    );
    this.items = this.items.filter((item) => item.turnId !== turnId);
  }

  private restoreTurn(turnId: string): void {
    this.items = [...this.items, ...(this.undone.get(turnId) ?? [])].sort((a, b) => a.seq - b.seq);
  }
}

/** Folds consecutive events of a log into what the transcript shows. */
export function buildTimeline(events: readonly LoggedEvent[]): Timeline {
  const builder = new TimelineBuilder();
  for (const event of events) builder.addEvent(event);
  return builder;
}

/** The item that shows what the event `seq` holds. A message that waited is shown where it was read. */
export function findItem(
  { items }: Timeline,
  events: readonly LoggedEvent[],
  seq: number,
): Item | undefined {
  const event = events.find((one) => one.seq === seq);
  if (!event) return undefined;
  if (!("message" in event)) return items.findLast((item) => item.seq <= seq);

  return items.find(
    (item) => item.seq === seq || ("message" in item && item.message.id === event.message.id),
  );
}
