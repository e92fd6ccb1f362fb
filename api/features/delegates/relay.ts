import type { Delegation } from "../../contract/delegates.ts";
import type { EventDraft, SessionEvent } from "../../contract/events.ts";
import type { Question } from "../../contract/questions.ts";
import { type ProblemCode, Refusal } from "../../contract/refusal.ts";
import type { Sender } from "../../contract/sender.ts";
import type { LiveSession } from "../../engine/feature.ts";
import { deniesQuestions, describeDenial, NOBODY_ANSWERS } from "../../session/denials.ts";
import { newId } from "../../session/ids.ts";
import { createPreview } from "../../session/preview.ts";
import { getJobOutcome } from "./jobs.ts";

/** Refusals that mean that the child has moved on, and needs no answer. */
const ANSWER_NOT_NEEDED: readonly ProblemCode[] = ["already_answered", "not_found"];

/** Refusals that mean that the child's `parent_answers` is tighter than this session's. */
const ANSWER_NOT_ALLOWED: readonly ProblemCode[] = [
  "parent_answers_refused",
  "parent_continue_refused",
];

/** Who is taken to have answered, when the log does not say. It has the fewest rights. */
const UNKNOWN_ANSWERER: Sender = { token: "chi", scope: "send", parent: true };

/** A question that is open in a child. */
export interface ChildQuestion {
  job: Delegation;
  question: Question;
}

/** A child's question as it was asked in the parent, and what came of it. */
interface RelayedQuestion {
  childTurnId: string;
  question: Question;
  answered?: SessionEvent<"question.answered">;
  /** It was withdrawn here, as when the turn was cancelled, and is not asked again at once. */
  isPostponed?: boolean;
  /** Set while its answer is on the way to the child. */
  forwarding?: Promise<void>;
}

/** Asks the questions of a session's delegates as its own, and takes the answers back to them. */
export class Relay {
  /** By the id of the child's question. */
  private readonly relayed = new Map<string, RelayedQuestion>();
  /** The parent's latest question, if it is a relayed one. */
  private current?: RelayedQuestion;
  /** The children's questions that were refused here, under `on_ask: deny`. */
  private readonly deniedIds = new Set<string>();

  constructor(private readonly session: LiveSession) {}

  fold(event: SessionEvent): void {
    switch (event.type) {
      case "question.asked": {
        this.current = undefined;
        const asker = parseAskedBy(event.asked_by);
        if (!asker) break;

        this.current = { childTurnId: asker.turnId, question: event.question };
        this.relayed.set(asker.questionId, this.current);
        break;
      }

      case "question.answered":
        if (this.current) this.current.answered = event;
        break;

      case "question.withdrawn":
        if (this.current) this.current.isPostponed = true;
        break;

      case "turn.ended":
        if (event.status === "answered") this.resumePostponed();
        break;
    }
  }

  /** Lets the questions that were withdrawn here be asked again. */
  resumePostponed(): void {
    for (const relayed of this.relayed.values()) relayed.isPostponed = false;
  }

  /** Returns the oldest question that nobody here has dealt with, unless one is open already. */
  findNextQuestion(): ChildQuestion | undefined {
    const { state } = this.session;
    if (state.question || deniesQuestions(state)) return undefined;

    const waiting = this.listChildQuestions().filter(({ question }) => {
      const earlier = this.relayed.get(question.id);
      return !earlier?.answered && !earlier?.isPostponed;
    });
    return waiting.sort((a, b) => this.getAskedTime(a).localeCompare(this.getAskedTime(b)))[0];
  }

  /** Returns the event that opens a child's question in one of the parent's turns. */
  createAskedEvent(turn_id: string, { job, question }: ChildQuestion): EventDraft {
    const copy = {
      ...question,
      id: newId("q"),
      turn_id,
      text: `Delegate ${job.session_id.slice(0, 8)} asks:\n\n${question.text}`,
      relayed_from: job.session_id,
    };
    return { type: "question.asked", turn_id, question: copy, asked_by: formatAskedBy(question) };
  }

  /** Withdraws the parent's open question if it has been settled in the child. */
  withdrawIfSettled(): void {
    const open = this.session.state.question;
    if (!open?.question.relayed_from) return;

    const stillOpen = this.listChildQuestions().map(({ question }) => formatAskedBy(question));
    if (stillOpen.includes(open.askedBy)) return;

    const { turn_id, id } = open.question;
    this.session.commit([{ type: "question.withdrawn", turn_id, question_id: id }]);
  }

  /** Gives each waiting child the answer that was logged here, in the name of whoever gave it. */
  async forwardAnswers(): Promise<void> {
    const sends = this.listChildQuestions().map(({ job, question }) => {
      if (deniesQuestions(this.session.state)) return this.deny({ job, question });

      const relayed = this.relayed.get(question.id);
      if (!relayed?.answered) return undefined;

      relayed.forwarding ??= this.sendAnswer(job, question.id, relayed.answered).finally(() => {
        relayed.forwarding = undefined;
      });
      return relayed.forwarding;
    });
    await Promise.all(sends);
  }

  /** Returns a line for the parent's model about each of a job's questions that was answered. */
  describeAnswers(job: Delegation): string[] {
    const lines: string[] = [];

    for (const { childTurnId, question, answered } of this.relayed.values()) {
      if (childTurnId !== job.turn_id || !answered) continue;

      // The first line of the text only names the delegate.
      const body = question.text.slice(question.text.indexOf("\n"));
      const subject = createPreview(question.approval?.command ?? body);

      const { options = [], text } = answered.answer;
      const choice = [...options, text].filter(Boolean).join(", ") || "dismissed";
      lines.push(`[It asked about "${subject}". Answer: ${createPreview(choice)}]`);
    }
    return lines;
  }

  private listChildQuestions(): ChildQuestion[] {
    const { state, peers } = this.session;

    return [...state.delegations.values()].flatMap((job) => {
      const { question } = getJobOutcome(peers.store, job);
      return question ? [{ job, question }] : [];
    });
  }

  private getAskedTime({ job, question }: ChildQuestion): string {
    const { state, log } = this.session.peers.store.view(job.session_id);

    // It is almost always the last event.
    for (let seq = state.cursor; seq > 0; seq--) {
      const event = log.read(seq);
      if (event.type === "question.asked" && event.question.id === question.id) return event.at;
    }
    return "";
  }

  /** A child inherits `on_ask`, but a chain that denies may take over children that still ask. */
  private async deny({ job: { session_id }, question }: ChildQuestion): Promise<void> {
    if (this.deniedIds.has(question.id)) return;

    const denial = { ...describeDenial(question), session_id };
    this.session.commit([{ type: "question.denied", denial, asked_by: formatAskedBy(question) }]);
    this.deniedIds.add(question.id);

    // The offer to continue cannot be dismissed.
    const answer = question.kind === "continue" ? { options: ["Stop"] } : NOBODY_ANSWERS;
    try {
      const order = { question_id: question.id, answer, by: UNKNOWN_ANSWERER };
      await this.session.peers.order(session_id, { type: "answer", ...order });
    } catch (error) {
      if (error instanceof Refusal && ANSWER_NOT_NEEDED.includes(error.code)) return;

      this.deniedIds.delete(question.id);
      throw error;
    }
  }

  private async sendAnswer(
    job: Delegation,
    question_id: string,
    { answer, by = UNKNOWN_ANSWERER }: SessionEvent<"question.answered">,
  ): Promise<void> {
    try {
      await this.session.peers.order(job.session_id, { type: "answer", question_id, answer, by });
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      if (ANSWER_NOT_NEEDED.includes(error.code)) return;
      if (!ANSWER_NOT_ALLOWED.includes(error.code)) throw error;

      // Forgetting the answer has the question asked again.
      this.relayed.delete(question_id);
      this.session.commit([
        { type: "notice", code: "relay_refused", level: "warn", text: error.message },
      ]);
    }
  }
}

/** The log's `asked_by` of a relayed question, which names the child's question. */
function formatAskedBy({ turn_id, id }: Question): string {
  return `relay:${turn_id}:${id}`;
}

function parseAskedBy(askedBy: string): { turnId: string; questionId: string } | undefined {
  const [, turnId, questionId] = /^relay:(\w+):(\w+)$/.exec(askedBy) ?? [];
  return turnId && questionId ? { turnId, questionId } : undefined;
}
