import { isDeepStrictEqual } from "node:util";
import type { Answer, ChiEvent, Question } from "chi-sdk";
import type { Cli } from "../cli.ts";
import { pathsFor } from "../local.ts";
import { findAttachments, hasAttachments, NO_ATTACHMENTS } from "./attachments.ts";
import { failureEntry } from "./entries.ts";
import type { SessionClient } from "./session-client.ts";
import { parseAnswer, parseDelivery, parseTerminalCommand } from "./typed-line.ts";

/** What became of a line: the turn that took it, or a refusal, which is in the transcript. */
export type SendResult = { ok: true; turnId?: string } | { ok: false };

/** Sends one thing, and returns the id of the turn that takes it. */
type Send = (withdrawn: AbortSignal) => Promise<string | undefined>;

interface PendingLine {
  text: string;
  send: Send;
  /** Set when the line is an answer. */
  reply?: { questionId: string; answer: Answer };
  /** It has come back as an event, ahead of its acknowledgement. */
  echoed: boolean;
  withdrawal: AbortController;
}

/** Sends what the person gives, in order. No method rejects. */
export class Outbox {
  readonly #pending: PendingLine[] = [];
  #lastSend: Promise<SendResult> = Promise.resolve({ ok: true });
  #lastEndedTurnId: string | undefined;
  #cancelling: Promise<SendResult> | undefined;

  constructor(
    private readonly cli: Cli,
    private readonly client: SessionClient,
  ) {
    client.on("event", (event) => {
      const [inFlight] = this.#pending;
      if (inFlight && isEcho(event, inFlight.text)) inFlight.echoed = true;

      if (event.type === "turn.ended") this.#lastEndedTurnId = event.turn_id;
    });
  }

  /** The lines that the server has not acknowledged yet. */
  get unacknowledged(): string[] {
    return this.#pending.filter(isWanted).map(({ text }) => text);
  }

  /** Those of them that the session does not show yet either. */
  get unseen(): string[] {
    return this.#pending.filter((line) => isWanted(line) && !line.echoed).map(({ text }) => text);
  }

  get isCancelling(): boolean {
    return this.#cancelling !== undefined;
  }

  /**
   * Sends a typed line as an answer, a command or a message.
   * @param question The one that was open when the line was begun. It answers no other.
   */
  submit(line: string, question: Question | undefined): Promise<SendResult> {
    try {
      return this.#dispatch(line, question);
    } catch (error) {
      return Promise.resolve(this.#reportFailure("Not sent.", error));
    }
  }

  /** Sends an answer. It takes the place of a different one that has not got through yet. */
  answer(question: Question, answer: Answer, text = formatOptions(answer)): Promise<SendResult> {
    const reply = { questionId: question.id, answer };

    const isRepeat = this.#pending.some(
      (line) => isWanted(line) && isDeepStrictEqual(line.reply, reply),
    );
    if (isRepeat) return this.#lastSend;

    this.#withdrawAnswers(question);
    const send: Send = (withdrawn) => this.client.answer(question, answer, withdrawn);
    return this.#enqueue(text, send, reply);
  }

  /** Sends a card's command, which is never an answer to the open question. */
  runCommand(command: string): Promise<SendResult> {
    if (this.unacknowledged.includes(command)) return this.#lastSend;
    return this.#enqueue(command, () => this.client.send(command, NO_ATTACHMENTS));
  }

  /**
   * Cancels the running turn, or if none shows yet, that of the line that was sent last. While one
   * cancel is on its way, another does nothing more.
   */
  cancel(): Promise<SendResult> {
    this.#cancelling ??= this.#cancelTurn().finally(() => {
      this.#cancelling = undefined;
      this.client.emitChange();
    });
    return this.#cancelling;
  }

  /** Resolves when all that was given so far has been sent or refused. */
  async flush(): Promise<void> {
    await Promise.all([this.#lastSend, this.#cancelling]);
  }

  #dispatch(line: string, question: Question | undefined): Promise<SendResult> {
    const { client } = this;
    const command = parseTerminalCommand(line);

    switch (command?.action) {
      case "cancel":
        return this.cancel();

      case "dismiss":
        if (!question) throw new Error("No question is open.");
        return this.answer(question, { dismiss: true }, line);

      case "new":
        return this.#enqueueSwitch(line, () => client.startAfresh());

      case "resume": {
        const target = { kind: "existing", id: command.argument } as const;
        return this.#enqueueSwitch(line, () => client.switchTo(target));
      }
    }

    const answer = question && parseAnswer(question, line);
    if (answer) return this.answer(question, answer, line);

    return this.#enqueue(line, () => this.#sendMessage(line));
  }

  async #cancelTurn(): Promise<SendResult> {
    const { turn, question } = this.client.view;
    if (question) this.#withdrawAnswers(question);

    const turnId = turn?.id ?? question?.turn_id ?? (await this.#getLastSentTurnId());
    if (!turnId || turnId === this.#lastEndedTurnId) return { ok: true };

    try {
      await this.client.cancel(turnId);
      return { ok: true };
    } catch (error) {
      return this.#reportFailure("Not cancelled.", error);
    }
  }

  async #getLastSentTurnId(): Promise<string | undefined> {
    const result = await this.#lastSend;
    return result.ok ? result.turnId : undefined;
  }

  #withdrawAnswers({ id }: Question): void {
    for (const line of this.#pending) {
      if (line.reply?.questionId === id) line.withdrawal.abort();
    }
  }

  /** What was typed after a switch is for the other session, so it is refused if the switch is. */
  #enqueueSwitch(text: string, switchSession: () => Promise<void>): Promise<SendResult> {
    return this.#enqueue(text, async () => {
      await switchSession().catch((error) => {
        const refusal = new Error(`It was meant for the session that ${text} did not open.`);
        for (const line of this.#pending.slice(1)) line.send = () => Promise.reject(refusal);
        throw error;
      });
      return undefined;
    });
  }

  #enqueue(text: string, send: Send, reply?: PendingLine["reply"]): Promise<SendResult> {
    const line = { text, send, reply, echoed: false, withdrawal: new AbortController() };

    this.#pending.push(line);
    this.#lastSend = this.#lastSend.then(() => this.#sendFirstPending(line));
    return this.#lastSend;
  }

  async #sendFirstPending(line: PendingLine): Promise<SendResult> {
    const { signal } = line.withdrawal;

    try {
      signal.throwIfAborted();
      return { ok: true, turnId: await line.send(signal) };
    } catch (error) {
      return signal.aborted ? { ok: true } : this.#reportFailure("Not sent.", error);
    } finally {
      this.#pending.shift();
      this.client.emitChange();
    }
  }

  #reportFailure(summary: string, error: unknown): SendResult {
    this.client.emitChange(failureEntry(`${summary} ${this.cli.explain(error).message}`));
    return { ok: false };
  }

  async #sendMessage(line: string): Promise<string | undefined> {
    const { client, cli } = this;
    if (/^\/diff(\s|$)/i.test(line)) await client.checkHasDiff();

    const { text, delivery } = parseDelivery(line);
    const places = { home: pathsFor(cli.env).home, project: client.project };
    const attachments = await findAttachments(text, places, client.sendOptions);

    // A session reads no command in a message with attachments, so that goes as a field.
    if (hasAttachments(attachments)) return client.send(text, attachments, delivery);
    return client.send(line, attachments);
  }
}

function isWanted({ withdrawal }: PendingLine): boolean {
  return !withdrawal.signal.aborted;
}

function formatOptions(answer: Answer): string {
  return answer.options?.join(", ") ?? "";
}

/** Goes by the text, because the ids that would tell come only with the acknowledgement. */
function isEcho(event: ChiEvent, text: string): boolean {
  if (event.type === "question.answered") return formatOptions(event.answer) === text;
  return "message" in event && event.message.role === "user" && event.message.text === text;
}
