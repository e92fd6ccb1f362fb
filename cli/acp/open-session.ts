// A session that an editor has open. One stream of its events feeds the editor, whoever started
// the turn, so a prompt only sends its message and waits for the stream to reach the turn's end.
import { randomBytes } from "node:crypto";
import type { ContentBlock, SessionUpdate, StopReason } from "@agentclientprotocol/sdk";
import type { Chi, ChiEvent, ConnectionState, Question, Schemas, Session } from "chi-sdk";
import type { Cli } from "../cli.ts";
import { isChiError } from "../failure.ts";
import { isLogged } from "../terminal/open-session.ts";
import { notice } from "./content.ts";
import type { Editor } from "./editor.ts";
import type { SessionPaths } from "./folders.ts";
import { explainEnding, getStopReason, PendingPrompt } from "./pending-prompt.ts";
import { Prompt } from "./prompt.ts";
import { askEditor, describeQuestion } from "./questions.ts";
import { SessionState } from "./session-state.ts";
import { Transcript } from "./transcript.ts";

/** The kinds of question that are for a person. A program answers the others. */
const PERSON_KINDS = ["question", "approval", "continue"];

const LOG_PAGE_SIZE = 1000;

export interface SessionParts {
  cli: Cli;
  chi: Chi;
  editor: Editor;
  /** The session as it was when it was opened. Events are followed from its `cursor`. */
  session: Session;
  paths: SessionPaths;
  models: Array<Schemas["Model"]>;
}

interface OpenQuestion {
  question: Question;
  /** Aborts when the question has been answered or withdrawn. */
  settled: AbortController;
  /** False once the editor has handed it back without an answer. */
  isShown: boolean;
}

export class OpenSession {
  readonly state: SessionState;

  readonly #id: string;
  readonly #senderId = `editor-${randomBytes(4).toString("hex")}`;
  readonly #closing = new AbortController();
  readonly #transcript: Transcript;
  readonly #prompts = new Set<PendingPrompt>();
  /** Resolves when each prompt so far knows its turn. Prompts are sent one by one, in order. */
  #sending: Promise<void> = Promise.resolve();
  #runningTurnId: string | undefined;
  #question: OpenQuestion | undefined;

  constructor(private readonly parts: SessionParts) {
    const { chi, editor, session, paths, models } = parts;

    this.#id = session.id;
    this.#runningTurnId = session.turn_id;
    this.#transcript = new Transcript(chi, session.id, paths, this.#senderId);
    this.state = new SessionState(chi, editor, models, this.#closing.signal);
  }

  /**
   * Reads the log up to the point from which `follow` goes on. It is read even if the editor is
   * not to be shown it, to know the calls that are open.
   */
  async readHistory({ show }: { show: boolean }): Promise<void> {
    const { chi, editor, session } = this.parts;
    if (!show && session.turn_id === undefined) return;

    const input = { path: { id: this.#id }, query: { limit: LOG_PAGE_SIZE } };
    for await (const event of chi.list("/v1/sessions/{id}/log", input)) {
      if (!isLogged(event)) continue;
      if (event.seq > session.cursor) break;

      const updates = await this.#transcript.add(event);
      if (event.type === "turn.ended") updates.push(...describeEnding(event));
      if (show) await editor.sendHistory(...updates);
    }
  }

  /** Shows the warnings and then all that happens, and takes up a turn that is under way. */
  follow(warnings: string[]): void {
    this.#readEvents(warnings).catch((error) => {
      this.#report(error);
      this.close(error);
    });
  }

  /** Sends a message, and resolves when its turn has ended and the editor has seen all of it. */
  async prompt(blocks: ContentBlock[]): Promise<StopReason> {
    this.#closing.signal.throwIfAborted();
    const prompt = new Prompt(blocks, this.parts.paths);

    const pending = new PendingPrompt();
    this.#prompts.add(pending);
    this.#sending = this.#sending
      .then(() => this.#deliver(prompt, pending))
      .catch((error) => {
        if (pending.cancelSignal.aborted) pending.stop("cancelled");
        else pending.fail(error);
      });

    return pending.response.finally(() => this.#prompts.delete(pending));
  }

  /** Cancels the editor's prompts, and the running turn even if another client started it. */
  async cancel(): Promise<void> {
    const prompts = [...this.#prompts];
    const runningTurnId = this.#runningTurnId;
    for (const prompt of prompts) prompt.markCancelled();
    await this.#sending;

    // Queued turns go first, or each would start as the one before it ends.
    const turnIds = new Set([...prompts.map(({ turnId }) => turnId).reverse(), runningTurnId]);
    try {
      for (const turnId of turnIds) if (turnId) await this.#cancelTurn(turnId);
    } catch (error) {
      const { message } = this.parts.cli.explain(error);
      this.#report(new Error(`The turn could not be cancelled, and may go on. ${message}`));
    }
  }

  /** Stops following, and fails the prompts that wait. The session itself goes on. */
  close(reason: unknown): void {
    this.#closing.abort(reason);
    this.#question?.settled.abort();
    for (const prompt of this.#prompts) prompt.fail(reason);
  }

  async #deliver(prompt: Prompt, pending: PendingPrompt): Promise<void> {
    const { chi } = this.parts;
    const open = this.#question;
    pending.cancelSignal.throwIfAborted();

    if (open && !open.isShown && prompt.isPlain && takesWords(open.question)) {
      const answered = await chi.answer(this.#id, open.question.id, { text: prompt.text });
      pending.turnId = answered.turn_id;
      return;
    }

    const request = await prompt.upload(chi, this.#id, pending.cancelSignal);
    pending.cancelSignal.throwIfAborted();

    // Not aborted by a cancel, which needs the turn's id.
    const sent = await chi.send(this.#id, { ...request, client_id: this.#senderId });
    pending.turnId = sent.turn_id;

    const waitsForAnswer = sent.delivery !== "started";
    if (open && !open.isShown && waitsForAnswer) this.#ask(open);
  }

  async #cancelTurn(turnId: string): Promise<void> {
    await this.parts.chi.call("post", "/v1/sessions/{id}/turns/{turn_id}/cancel", {
      path: { id: this.#id, turn_id: turnId },
      patience: 0,
    });
  }

  async #readEvents(warnings: string[]): Promise<void> {
    const { chi, editor, session } = this.parts;

    await this.state.sendAll(session);
    await editor.send(...warnings.map((warning) => notice("warning", warning)));

    if (session.question) this.#openQuestion(session.question);
    else if (session.turn_id || session.queued > 0) this.#keepAlive(session.turn_id);

    const events = chi.events(this.#id, {
      after: session.cursor,
      signal: this.#closing.signal,
      onConnection: this.#createOutageReporter(),
    });
    for await (const event of events) {
      await editor.send(...(await this.#transcript.add(event)));
      await this.state.apply(event);
      await this.#applyToTurn(event);
    }
  }

  async #applyToTurn(event: ChiEvent): Promise<void> {
    switch (event.type) {
      case "turn.started":
        this.#runningTurnId = event.turn_id;
        this.#keepAlive(event.turn_id);
        break;

      case "question.asked":
        this.#openQuestion(event.question);
        break;

      case "question.answered":
      case "question.withdrawn":
        this.#question?.settled.abort();
        this.#question = undefined;
        this.#keepAlive(event.turn_id);
        break;

      case "turn.ended":
        await this.#endTurn(event);
        break;
    }
  }

  async #endTurn(ending: ChiEvent<"turn.ended">): Promise<void> {
    if (this.#runningTurnId === ending.turn_id) this.#runningTurnId = undefined;

    // A short turn can end before the send that started it has returned.
    await this.#sending;
    const prompts = [...this.#prompts].filter(({ turnId }) => turnId === ending.turn_id);

    const isReportedAsError = prompts.length > 0 && !getStopReason(ending);
    const wasAskedFor = prompts.some(({ cancelSignal }) => cancelSignal.aborted);
    if (!isReportedAsError && !wasAskedFor) await this.parts.editor.send(...describeEnding(ending));

    for (const prompt of prompts) prompt.end(ending);
  }

  /**
   * Waits on a turn until it ends or asks. Reading events never starts a worker, but waiting does,
   * so a turn whose worker dies goes on even where no server runs.
   */
  #keepAlive(turnId: string | undefined): void {
    const options = { turnId, signal: this.#closing.signal, patience: Infinity };
    this.parts.chi.wait(this.#id, options).catch((error) => this.#report(error));
  }

  #openQuestion(question: Question): void {
    if (!PERSON_KINDS.includes(question.kind)) return;

    this.#question = { question, settled: new AbortController(), isShown: false };
    this.#ask(this.#question);
  }

  #ask(open: OpenQuestion): void {
    open.isShown = true;

    this.#getAnswer(open).catch((error) => {
      if (open.settled.signal.aborted || isChiError(error, "already_answered")) return;

      open.isShown = false;
      const { message } = this.parts.cli.explain(error);
      this.#report(new Error(`The session still waits for an answer. ${message}`));
    });
  }

  async #getAnswer(open: OpenQuestion): Promise<void> {
    const { chi, editor, paths } = this.parts;
    const { question, settled } = open;

    const isReadOnly = question.options.length > 0 && question.allowed_options.length === 0;
    if (isReadOnly) throw new Error("Answering needs a token with the scope send.");

    const call = describeQuestion(question, this.#transcript.getQuestionCall(question.id), paths);
    const reaction = await askEditor(editor, question, call, settled.signal);
    if (settled.signal.aborted) return;

    if (reaction.kind === "answered") {
      await chi.answer(this.#id, question.id, reaction.answer);
      return;
    }

    // The question stays open, since an editor that is being closed says `cancelled` too. The
    // prompts end so that the person can type, unless a cancel is about to end them.
    open.isShown = false;
    const reason = reaction.kind === "cancelled" ? "cancelled" : "end_turn";
    for (const prompt of this.#prompts) if (!prompt.cancelSignal.aborted) prompt.stop(reason);
  }

  #createOutageReporter(): (state: ConnectionState) => void {
    let isDown = false;

    return (state) => {
      if (isDown === (state === "reconnecting")) return;

      isDown = !isDown;
      if (isDown) this.#tell(notice("warning", "The connection to chi is lost. Trying again."));
      else this.#tell(notice("info", "The connection to chi is back."));
    };
  }

  /** Fails the prompts that wait, or if there are none, tells the editor in a notice. */
  #report(error: unknown): void {
    if (this.#closing.signal.aborted) return;

    for (const prompt of this.#prompts) prompt.fail(error);
    if (this.#prompts.size === 0)
      this.#tell(notice("error", this.parts.cli.explain(error).message));
  }

  #tell(update: SessionUpdate): void {
    this.parts.editor.send(update).catch((error) => this.close(error));
  }
}

function takesWords({ kind, allow_freeform }: Question): boolean {
  return kind === "question" && allow_freeform;
}

/** Returns a notice of why a turn has no answer, if it has none. */
function describeEnding(ending: ChiEvent<"turn.ended">): SessionUpdate[] {
  const reason = getStopReason(ending);
  if (reason === "end_turn") return [];

  return [notice(reason ? "warning" : "error", explainEnding(ending))];
}
