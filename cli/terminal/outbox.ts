import type { Answer, ChiEvent, Question } from "chi-sdk";
import type { Cli } from "../cli.ts";
import { LIMITS, pathsFor } from "../local.ts";
import { readImage } from "../turns/delivery.ts";
import { failureEntry } from "./entries.ts";
import type { SessionClient } from "./session-client.ts";
import { findImagePaths, parseAnswer, parseTerminalAction } from "./typed-line.ts";

/** What became of a line: the turn that took it, or a refusal, which is in the transcript. */
export type SendResult = { ok: true; turnId?: string } | { ok: false };

/** Sends one thing, and returns the id of the turn that takes it. */
type Send = () => Promise<string | undefined>;

interface PendingLine {
  text: string;
  /** It has come back as an event, ahead of its acknowledgement. */
  echoed: boolean;
}

/** Sends what the person gives, in order. No method rejects. */
export class Outbox {
  readonly #pending: PendingLine[] = [];
  #lastSend: Promise<SendResult> = Promise.resolve({ ok: true });
  #lastEndedTurnId: string | undefined;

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
    return this.#pending.map(({ text }) => text);
  }

  /** Those of them that the session does not show yet either. */
  get unseen(): string[] {
    return this.#pending.filter(({ echoed }) => !echoed).map(({ text }) => text);
  }

  /**
   * Sends a typed line as an answer, a command or a message.
   * @param question The one that was open when the line was begun. It answers no other.
   */
  submit(line: string, question: Question | undefined): Promise<SendResult> {
    switch (parseTerminalAction(line)) {
      case "cancel":
        return this.cancel();
      case "dismiss":
        return this.#enqueue(line, () => this.#dismiss(question));
      default:
        return this.#enqueue(line, () => this.#sendLine(line, question));
    }
  }

  /** Sends an answer that was chosen from the menu. */
  answer(question: Question, answer: Answer): Promise<SendResult> {
    return this.#enqueue(formatOptions(answer) ?? "", () => this.client.answer(question, answer));
  }

  /** Sends a card's command, which is never an answer to the open question. */
  runCommand(command: string): Promise<SendResult> {
    return this.#enqueue(command, () => this.client.send(command, []));
  }

  /** Cancels the running turn, or if none shows yet, that of the line that was sent last. */
  async cancel(): Promise<SendResult> {
    const { turn, question } = this.client.view;
    const turnId = turn?.id ?? question?.turn_id ?? (await this.#getLastSentTurnId());
    if (!turnId || turnId === this.#lastEndedTurnId) return { ok: true };

    try {
      await this.client.cancel(turnId);
      return { ok: true };
    } catch (error) {
      return this.#reportFailure("Not cancelled.", error);
    }
  }

  /** Resolves when all that was given so far has been sent or refused. */
  async flush(): Promise<void> {
    await this.#lastSend;
  }

  async #getLastSentTurnId(): Promise<string | undefined> {
    const result = await this.#lastSend;
    return result.ok ? result.turnId : undefined;
  }

  #enqueue(text: string, send: Send): Promise<SendResult> {
    this.#pending.push({ text, echoed: false });
    this.#lastSend = this.#lastSend.then(() => this.#sendFirstPending(send));
    return this.#lastSend;
  }

  async #sendFirstPending(send: Send): Promise<SendResult> {
    try {
      return { ok: true, turnId: await send() };
    } catch (error) {
      return this.#reportFailure("Not sent.", error);
    } finally {
      this.#pending.shift();
      this.client.emitChange();
    }
  }

  #reportFailure(summary: string, error: unknown): SendResult {
    this.client.emitChange(failureEntry(`${summary} ${this.cli.explain(error).message}`));
    return { ok: false };
  }

  #dismiss(question: Question | undefined): Promise<string> {
    if (!question) throw new Error("No question is open.");
    return this.client.answer(question, { dismiss: true });
  }

  #sendLine(line: string, question: Question | undefined): Promise<string | undefined> {
    if (question) {
      const answer = parseAnswer(question, line);
      if (answer) return this.client.answer(question, answer);
    }

    const paths = findImagePaths(line, pathsFor(this.cli.env).home);
    if (paths.length > LIMITS.images_per_turn) {
      throw new Error(`A message takes at most ${LIMITS.images_per_turn} images.`);
    }

    return this.client.send(line, paths.map(readImage));
  }
}

function formatOptions(answer: Answer): string | undefined {
  return answer.options?.join(", ");
}

/** Goes by the text, because the ids that would tell come only with the acknowledgement. */
function isEcho(event: ChiEvent, text: string): boolean {
  if (event.type === "question.answered") return formatOptions(event.answer) === text;
  return "message" in event && event.message.role === "user" && event.message.text === text;
}
