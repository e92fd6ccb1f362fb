import type { Answer, ChiEvent, Question } from "chi-sdk";
import type { Cli } from "../cli.ts";
import { readImage } from "../delivery.ts";
import { LIMITS, pathsFor } from "../local.ts";
import type { Attachment } from "./attachment.ts";
import { failure } from "./entries.ts";
import { imagePaths } from "./image-paths.ts";
import { typedAnswer } from "./typed-answer.ts";

/** What became of a line: the turn that took it, or a refusal, which the transcript has been told of. */
export type Delivered = { ok: true; turnId?: string } | { ok: false };

function isEcho(event: ChiEvent, line: string | undefined): boolean {
  if (event.type === "question.answered") return event.answer.options?.join(", ") === line;
  return "message" in event && event.message.role === "user" && event.message.text === line;
}

/** Sends what the person gives, in order. Nothing here rejects. */
export class Outbox {
  /** Lines that the server has not acknowledged yet. */
  readonly pending: string[] = [];
  #last: Promise<Delivered> = Promise.resolve({ ok: true });
  /** The line that is on its way has come back as an event, ahead of its acknowledgement. */
  #echoed = false;
  #lastEnded: string | undefined;

  constructor(
    private readonly cli: Cli,
    private readonly attachment: Attachment,
  ) {
    attachment.on("event", (event) => {
      this.#echoed ||= isEcho(event, this.pending[0]);
      if (event.type === "turn.ended") this.#lastEnded = event.turn_id;
    });
  }

  /** The pending lines that the session does not show yet. */
  get unseen(): string[] {
    return this.pending.slice(this.#echoed ? 1 : 0);
  }

  /** @param question The one that was open when the line was begun. It answers no other. */
  submit(line: string, question: Question | undefined): Promise<Delivered> {
    if (/^\/cancel$/i.test(line)) return this.cancel();
    return this.#inOrder(line, () => this.#deliver(line, question));
  }

  choose(question: Question, answer: Answer): Promise<Delivered> {
    return this.#inOrder(answer.options?.join(", ") ?? "", () =>
      this.attachment.answer(question, answer),
    );
  }

  /** A card's action, which is never an answer to the open question. */
  command(prompt: string): Promise<Delivered> {
    return this.#inOrder(prompt, () => this.attachment.send(prompt, []));
  }

  /** Cancels the running turn. If none shows yet, it is that of the last line, which may still be on its way. */
  async cancel(): Promise<Delivered> {
    const { turn, question } = this.attachment.view;
    const turnId =
      turn?.id ?? question?.turn_id ?? (await this.#last.then((sent) => sent.ok && sent.turnId));
    if (!turnId || turnId === this.#lastEnded) return { ok: true };
    return this.#attempt("Not cancelled.", () =>
      this.attachment.cancel(turnId).then(() => undefined),
    );
  }

  /** Resolves when all that was given so far has been sent or refused. */
  drained(): Promise<unknown> {
    return this.#last;
  }

  #inOrder(line: string, send: () => Promise<string | undefined>): Promise<Delivered> {
    this.pending.push(line);
    const delivered = this.#last.then(async () => {
      const result = await this.#attempt("Not sent.", send);
      this.pending.shift();
      this.#echoed = false;
      this.attachment.tell();
      return result;
    });
    this.#last = delivered;
    return delivered;
  }

  async #attempt(verdict: string, act: () => Promise<string | undefined>): Promise<Delivered> {
    try {
      return { ok: true, turnId: await act() };
    } catch (error) {
      this.attachment.tell(failure(`${verdict} ${this.cli.explain(error).message}`));
      return { ok: false };
    }
  }

  #deliver(line: string, question: Question | undefined): Promise<string | undefined> {
    const answer = /^\/dismiss$/i.test(line)
      ? { dismiss: true }
      : question && typedAnswer(question, line);
    if (answer && !question) throw new Error("No question is open.");
    if (answer && question) return this.attachment.answer(question, answer);
    // A message with images is never a command, so a command's arguments are left alone.
    const paths = /^(!|\/[\w-]+(\s|$))/.test(line)
      ? []
      : imagePaths(line, pathsFor(this.cli.env).home);
    if (paths.length > LIMITS.images_per_turn) {
      throw new Error(`A message takes at most ${LIMITS.images_per_turn} images.`);
    }
    return this.attachment.send(line, paths.map(readImage));
  }
}
