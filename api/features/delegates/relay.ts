import type { Delegation } from "../../contract/delegates.ts";
import type { EventDraft, SessionEvent } from "../../contract/events.ts";
import type { Question } from "../../contract/questions.ts";
import { type ProblemCode, Refusal } from "../../contract/refusal.ts";
import type { LiveSession } from "../../engine/feature.ts";
import { newId } from "../../session/ids.ts";
import { createPreview } from "../../session/preview.ts";
import { progressOf } from "./progress.ts";

/** The child has moved on, so the answer is no longer needed. */
const MOOT: readonly ProblemCode[] = ["already_answered", "not_found"];
/** The child's own parent gate is tighter than this session's. */
const GATED: readonly ProblemCode[] = ["parent_answers_refused", "parent_continue_refused"];

const askerOf = ({ turn_id, id }: Question): string => `relay:${turn_id}:${id}`;

/** A question that is open in a child. */
export interface Asking {
  delegation: Delegation;
  question: Question;
}

/** A child's question as it was put here, and what came of it. */
interface Relayed {
  /** The child's turn that asked. */
  job: string;
  question: Question;
  answered?: SessionEvent<"question.answered">;
  /** It was withdrawn here, as when the turn was cancelled, and is not put again at once. */
  shelved?: boolean;
  forwarding?: Promise<void>;
}

/** Puts the questions of a session's delegates as its own, and takes the answers back to them. */
export class Relay {
  /** By the id of the child's question. */
  private readonly relayed = new Map<string, Relayed>();
  private open?: Relayed;

  constructor(private readonly session: LiveSession) {}

  fold(event: SessionEvent): void {
    if (event.type === "question.asked") {
      const [, job = "", id] = /^relay:(\w+):(\w+)$/.exec(event.asked_by) ?? [];
      this.open = undefined;
      if (!id) return;
      this.open = { job, question: event.question };
      this.relayed.set(id, this.open);
    } else if (event.type === "question.answered" && this.open) this.open.answered = event;
    else if (event.type === "question.withdrawn" && this.open) this.open.shelved = true;
    else if (event.type === "turn.ended" && event.status === "answered") this.unshelve();
  }

  unshelve(): void {
    for (const each of this.relayed.values()) each.shelved = false;
  }

  private asking(): Asking[] {
    const { state, peers } = this.session;
    return [...state.delegations.values()].flatMap((delegation) => {
      const { question } = progressOf(peers.store, delegation);
      return question ? [{ delegation, question }] : [];
    });
  }

  /** The question that has waited longest, of those that nobody here has dealt with. */
  next(): Asking | undefined {
    const { state, peers } = this.session;
    if (state.question) return undefined;
    const waiting = this.asking().filter(({ question }) => {
      const earlier = this.relayed.get(question.id);
      return !earlier?.answered && !earlier?.shelved;
    });
    const since = ({ delegation, question }: Asking): string => {
      const { state: child, log } = peers.store.view(delegation.session_id);
      // It is almost always the last event.
      for (let seq = child.cursor; seq > 0; seq--) {
        const event = log.read(seq);
        if (event.type === "question.asked" && event.question.id === question.id) return event.at;
      }
      return "";
    };
    return waiting.sort((a, b) => since(a).localeCompare(since(b)))[0];
  }

  asked(turn_id: string, { delegation: { session_id }, question }: Asking): EventDraft {
    const text = `Delegate ${session_id.slice(0, 8)} asks:\n\n${question.text}`;
    const own = { ...question, id: newId("q"), turn_id, text, relayed_from: session_id };
    return { type: "question.asked", turn_id, question: own, asked_by: askerOf(question) };
  }

  /** Withdraws the open question if it has been settled in the child. */
  withdrawStale(): void {
    const { question, askedBy } = this.session.state.question ?? {};
    if (!question?.relayed_from || this.asking().some((each) => askerOf(each.question) === askedBy))
      return;
    this.session.commit([
      { type: "question.withdrawn", turn_id: question.turn_id, question_id: question.id },
    ]);
  }

  /** Gives each waiting child the answer that was logged here, in the name of whoever gave it. */
  async forward(): Promise<void> {
    const sending = this.asking().map(({ delegation, question: { id } }) => {
      const relayed = this.relayed.get(id);
      if (!relayed?.answered) return undefined;
      relayed.forwarding ??= this.send(delegation.session_id, id, relayed.answered).finally(() => {
        relayed.forwarding = undefined;
      });
      return relayed.forwarding;
    });
    await Promise.all(sending);
  }

  private async send(
    child: string,
    question_id: string,
    event: SessionEvent<"question.answered">,
  ): Promise<void> {
    const { answer, by = { token: "chi", scope: "send", parent: true } } = event;
    try {
      await this.session.peers.order(child, { type: "answer", question_id, answer, by });
    } catch (error) {
      if (!(error instanceof Refusal) || ![...MOOT, ...GATED].includes(error.code)) throw error;
      if (MOOT.includes(error.code)) return;
      this.relayed.delete(question_id);
      this.session.commit([
        { type: "notice", code: "relay_refused", level: "warn", text: error.message },
      ]);
    }
  }

  /** One line for each of a job's questions that was answered here. */
  outcomes({ turn_id }: Delegation): string[] {
    return [...this.relayed.values()].flatMap(({ job, question, answered }) => {
      if (job !== turn_id || !answered) return [];
      const { options = [], text } = answered.answer;
      const subject =
        question.approval?.command ?? question.text.slice(question.text.indexOf("\n"));
      const choice = [...options, ...(text ? [text] : [])].join(", ") || "dismissed";
      return [`[It asked about "${createPreview(subject)}". Answer: ${createPreview(choice)}]`];
    });
  }
}
