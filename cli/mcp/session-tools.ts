// What each MCP tool does, through the SDK, and the report that the calling agent reads.
import type { Chi, Outcome, SendTurnRequest } from "chi-sdk";
import type { Cli } from "../cli.ts";
import { EXIT, Failure, isChiError } from "../failure.ts";
import { resolveOption } from "../turns/question.ts";

/** A tool's result, which is sent as JSON. */
export type Report = Record<string, unknown>;

interface ListInput {
  dir?: string;
  live?: boolean;
  limit: number;
}

interface StartInput {
  prompt: string;
  dir?: string;
  model?: string;
  title?: string;
}

interface AskInput {
  session: string;
  prompt: string;
  delivery?: "steer" | "queue";
}

interface AnswerInput {
  session: string;
  question_id: string;
  option?: string | number;
  options?: Array<string | number>;
  text?: string;
  dismiss?: boolean;
}

/** The tools of `chi mcp serve`. One that waits gives up after `waitSeconds`, with a token. */
export class SessionTools {
  constructor(
    private readonly cli: Cli,
    private readonly chi: Chi,
    private readonly waitSeconds: number,
  ) {}

  async list(input: ListInput, signal: AbortSignal): Promise<Report> {
    const query = { ...input, dir: this.cli.resolveOptionalFolder(input.dir, "dir") };
    const page = await this.chi.call("get", "/v1/sessions", { query, signal });

    const sessions = page.items.map((session) => ({
      session: session.id,
      title: session.title ?? session.preview,
      dir: session.dir,
      model: session.model,
      status: session.status,
      updated_at: session.updated_at,
      token: session.turn_id && formatWaitToken(session.id, session.turn_id),
    }));
    return { sessions, more: Boolean(page.next_page_token) };
  }

  async start({ prompt, dir = ".", ...setup }: StartInput, signal: AbortSignal): Promise<Report> {
    const body = { ...setup, ...toTurnRequest(prompt), dir: this.cli.resolveFolder(dir, "dir") };
    const { session, turn_id, warnings } = await this.chi.create(body, { signal });

    const report = await this.#waitForTurn(session.id, turn_id, signal);
    return warnings.length > 0 ? { ...report, warnings } : report;
  }

  async ask({ session, prompt, delivery }: AskInput, signal: AbortSignal): Promise<Report> {
    const body = { ...toTurnRequest(prompt), delivery, unless_busy: !delivery };

    const sent = await this.chi.send(session, body, { signal }).catch((error) => {
      if (!isChiError(error, "busy")) throw error;

      const token = formatWaitToken(session, error.problem?.turn_id);
      const advice = `Give a delivery, or call chi_wait with the token ${token}.`;
      throw toolError("busy", `${error.message} Nothing was sent. ${advice}`);
    });

    return this.#waitForTurn(sent.session_id, sent.turn_id, signal);
  }

  async wait({ token }: { token: string }, signal: AbortSignal): Promise<Report> {
    const { session, turnId } = parseWaitToken(token);
    return this.#waitForTurn(session, turnId, signal);
  }

  async answer(input: AnswerInput, signal: AbortSignal): Promise<Report> {
    const { question_id, option, options = [], text, dismiss } = input;

    const path = { id: input.session };
    const session = await this.chi.call("get", "/v1/sessions/{id}", { path, signal });
    const labels = session.question?.id === question_id ? session.question.options : [];

    const choices = option === undefined ? options : [option, ...options];
    const answer = { options: choices.map((choice) => toLabel(choice, labels)), text, dismiss };
    const { turn_id } = await this.chi.answer(session.id, question_id, answer, { signal });

    return this.#waitForTurn(session.id, turn_id, signal);
  }

  async #waitForTurn(
    session: string,
    turnId: string | undefined,
    signal: AbortSignal,
  ): Promise<Report> {
    try {
      return toReport(await this.chi.wait(session, { turnId, timeout: this.waitSeconds, signal }));
    } catch (error) {
      if (!isChiError(error, "unreachable")) throw error;

      // The turn goes on while the server is out of reach, so the caller must not lose its token.
      const cause = this.cli.explain(error).message;
      return {
        status: "error",
        session,
        reason: error.code,
        detail: `${cause} Nothing was canceled: call chi_wait with this token.`,
        token: formatWaitToken(session, turnId),
      };
    }
  }
}

function toolError(code: string, detail: string): Failure {
  return new Failure(detail, EXIT.failed, { code });
}

/** Commands are the person's. Sent as text they would mislead the caller, so they are refused. */
function toTurnRequest(prompt: string): SendTurnRequest {
  if (prompt.trim() === "/continue") return { prompt: prompt.trim(), commands: true };

  const looksLikeCommand = /^\s*(!|\/[\w-]+(\s|$))/.test(prompt);
  if (!looksLikeCommand) return { prompt };

  const rule = "A prompt cannot be a /command or a !command, except /continue.";
  throw toolError("command_refused", `${rule} Say in words what you want done.`);
}

/** JSON tells a label from a position, so the string "2" is the label 2 where there is one. */
function toLabel(choice: string | number, labels: string[]): string {
  if (typeof choice === "string" && labels.includes(choice)) return choice;
  return resolveOption(String(choice), labels);
}

/** A token holds all that a wait needs, so it outlives this process. */
function formatWaitToken(session: string, turnId: string | undefined): string {
  return turnId ? `${session}:${turnId}` : session;
}

function parseWaitToken(token: string): { session: string; turnId: string } {
  const [session, turnId] = token.trim().split(":");
  if (session && turnId) return { session, turnId };

  const detail = "That is not a token. Use one from an earlier result, or from chi_sessions.";
  throw toolError("bad_token", detail);
}

/** Returns an outcome as the calling agent reads it, with what it can do next. */
function toReport(outcome: Outcome): Report {
  const session = outcome.session_id;
  const token = formatWaitToken(session, outcome.turn_id);

  switch (outcome.status) {
    case "answered":
    case "command":
      return { status: "done", session, answer: outcome.text };

    case "running":
      return { status: "running", session, token, next: "Call chi_wait with this token." };

    case "question": {
      const { id, kind, text, options, allowed_options, multi_select, allow_freeform } =
        outcome.question;
      return {
        status: "waiting_for_answer",
        session,
        token,
        question: { id, kind, text, options, allowed_options, multi_select, allow_freeform },
        next:
          "Call chi_answer with one of allowed_options, " +
          "or leave it to a person and call chi_wait with this token.",
      };
    }

    default:
      return { status: "error", session, reason: outcome.status, detail: outcome.detail };
  }
}
