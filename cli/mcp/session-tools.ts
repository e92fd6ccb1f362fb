// What each MCP tool does, through the SDK.
import { type Chi, ChiError, type SendTurnRequest } from "chi-sdk";
import type { Cli } from "../cli.ts";
import { labelOf } from "../commands/answer.ts";
import { EXIT, Failure } from "../failure.ts";
import { parseToken, reportOf, tokenOf } from "./report.ts";

type Report = Record<string, unknown>;

export interface Answering {
  session: string;
  question_id: string;
  option?: string | number;
  options?: Array<string | number>;
  text?: string;
  dismiss?: boolean;
}

const refusal = (code: string, detail: string): Failure =>
  new Failure(detail, EXIT.failed, { code });

/** Commands are the person's. Sent as text they would mislead the caller, so they are refused. */
function messageOf(prompt: string): SendTurnRequest {
  if (prompt.trim() === "/continue") return { prompt: prompt.trim(), commands: true };
  if (!/^\s*(!|\/[\w-]+(\s|$))/.test(prompt)) return { prompt };
  throw refusal(
    "command_refused",
    "A prompt cannot be a /command or a !command, except /continue. Say in words what you want done.",
  );
}

export class SessionTools {
  constructor(
    private readonly cli: Cli,
    private readonly chi: Chi,
    private readonly seconds: number,
  ) {}

  async sessions(
    { dir, ...query }: { dir?: string; live?: boolean; limit: number },
    signal: AbortSignal,
  ): Promise<Report> {
    const folder = dir === undefined ? undefined : this.cli.folder(dir, "dir");
    const page = await this.chi.call("get", "/v1/sessions", {
      query: { ...query, dir: folder },
      signal,
    });
    const sessions = page.items.map(
      ({ id, title, preview, dir, model, status, turn_id, updated_at }) => ({
        session: id,
        title: title ?? preview,
        dir,
        model,
        status,
        updated_at,
        token: turn_id && tokenOf(id, turn_id),
      }),
    );
    return { sessions, more: Boolean(page.next_page_token) };
  }

  async start(
    { prompt, dir, ...setup }: { prompt: string; dir?: string; model?: string; title?: string },
    signal: AbortSignal,
  ): Promise<Report> {
    const body = { ...setup, ...messageOf(prompt), dir: this.cli.folder(dir ?? ".", "dir") };
    const { session, turn_id, warnings } = await this.chi.create(body, { signal });
    return {
      ...(await this.outcome(session.id, turn_id, signal)),
      ...(warnings.length > 0 && { warnings }),
    };
  }

  async ask(
    {
      session,
      prompt,
      delivery,
    }: { session: string; prompt: string; delivery?: "steer" | "queue" },
    signal: AbortSignal,
  ): Promise<Report> {
    const body = { ...messageOf(prompt), delivery, unless_busy: !delivery };
    const sent = await this.chi.send(session, body, { signal }).catch((error) => {
      if (!(error instanceof ChiError && error.code === "busy")) throw error;
      const token = tokenOf(session, error.problem?.turn_id);
      throw refusal(
        "busy",
        `${error.message} Nothing was sent. Give a delivery, or call chi_wait with the token ${token}.`,
      );
    });
    return this.outcome(sent.session_id, sent.turn_id, signal);
  }

  async wait({ token }: { token: string }, signal: AbortSignal): Promise<Report> {
    const { session, turnId } = parseToken(token);
    if (!session || !turnId)
      throw refusal(
        "bad_token",
        "That is not a token. Use one from an earlier result, or from chi_sessions.",
      );
    return this.outcome(session, turnId, signal);
  }

  async answer(
    { session: id, question_id, option, options = [], text, dismiss }: Answering,
    signal: AbortSignal,
  ): Promise<Report> {
    const session = await this.chi.call("get", "/v1/sessions/{id}", { path: { id }, signal });
    const labels = session.question?.id === question_id ? session.question.options : [];
    // The caller can tell a label from a position, so a label wins over one that only looks like a position.
    const chosen = [...(option === undefined ? [] : [option]), ...options].map((choice) =>
      typeof choice === "string" && labels.includes(choice)
        ? choice
        : labelOf(String(choice), labels),
    );
    const { turn_id } = await this.chi.answer(
      session.id,
      question_id,
      { options: chosen, text, dismiss },
      { signal },
    );
    return this.outcome(session.id, turn_id, signal);
  }

  /** When the server is out of reach the turn still goes on, so the caller must not lose its token. */
  private async outcome(
    session: string,
    turnId: string | undefined,
    signal: AbortSignal,
  ): Promise<Report> {
    try {
      return reportOf(await this.chi.wait(session, { turnId, timeout: this.seconds, signal }));
    } catch (error) {
      if (!(error instanceof ChiError && error.code === "unreachable")) throw error;
      const detail = `${this.cli.explain(error).message} Nothing was canceled: call chi_wait with this token.`;
      return {
        status: "error",
        session,
        reason: error.code,
        detail,
        token: tokenOf(session, turnId),
      };
    }
  }
}
