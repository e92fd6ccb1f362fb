// Brings a schedule up to date with what has happened elsewhere: the end of its open run's turn,
// and the revocation of its token. It reads logs and tokens, and changes only the given object.
import { headOf, tailOf } from "../../base/truncate.ts";
import { Refusal } from "../../contract/refusal.ts";
import type { Outcome } from "../../contract/turns.ts";
import { getOutcome } from "../../session/outcome.ts";
import { hasEnded } from "../../session/state.ts";
import { isPassingFault } from "../../store/durable.ts";
import type { Maker, StoredRun, StoredSchedule } from "../../store/schedule-file.ts";
import type { SessionView } from "../../store/session-view.ts";
import type { Store } from "../../store/store.ts";
import { Tokens } from "../../store/tokens.ts";
import { disable, endRun, getOpenRun, type RunEnding } from "./rules.ts";

/** How much of an answer or an output a run's record keeps. */
const KEPT_CHARACTERS = 2000;

export function settle(store: Store, schedule: StoredSchedule): void {
  const run = getOpenRun(schedule);
  if (run) settleRun(store, schedule, run);

  if (schedule.disabled?.reason === "token_revoked" || !isRevoked(store, schedule.maker)) return;

  const detail = `It has ended with its token, "${schedule.maker.by.token}", which was revoked.`;
  disable(schedule, { reason: "token_revoked", detail, at: new Date().toISOString() });
}

/** Throws unless the maker's token is known to be accepted still. */
export function checkToken(store: Store, { by, token_id, token_file }: Maker): void {
  if (token_id === undefined) return;

  const standing = getTokens(store, token_file).getStanding(token_id);
  if (standing instanceof Refusal) throw standing;
  if (standing === "accepted") return;

  const detail = `The token "${by.token}", whose rights this schedule has, was revoked.`;
  throw new Refusal("forbidden", `${detail} Add the schedule again.`);
}

/** A token file that cannot be read revokes nothing for good. It only makes runs fail. */
function isRevoked(store: Store, { token_id, token_file }: Maker): boolean {
  return token_id !== undefined && getTokens(store, token_file).getStanding(token_id) === "revoked";
}

/** Kept, because a list asks about each schedule's token, and `Tokens` caches its files. */
const TOKENS = new Map<string, Tokens>();

function getTokens({ stateDir }: Store, tokenFile: string | undefined): Tokens {
  const key = JSON.stringify([stateDir, tokenFile]);
  const tokens = TOKENS.get(key) ?? new Tokens(stateDir, tokenFile);
  TOKENS.set(key, tokens);
  return tokens;
}

function settleRun(store: Store, schedule: StoredSchedule, run: StoredRun): void {
  const { session_id, turn_id } = run;
  if (session_id === undefined || turn_id === undefined) return;

  const ending = readEnding(store, session_id, turn_id);
  if (!ending) return;

  if (run.status === "checking") settleCondition(schedule, run, session_id, ending);
  else endRun(schedule, run, { ...ending, outcome: ending.outcome && shorten(ending.outcome) });
}

/** Returns undefined while the turn goes on. */
function readEnding(store: Store, sessionId: string, turn_id: string): RunEnding | undefined {
  try {
    const view = store.view(sessionId);
    if (!view.state.turnsById.has(turn_id)) {
      return { status: "failed", detail: "Its turn is no longer in the session's log." };
    }
    if (!hasEnded(view.state, turn_id)) return undefined;

    const outcome = getOutcome(view, { turn_id, cursor: 0 });
    const ended_at = view.read(outcome.cursor).at;
    return { detail: findSetupFailure(view, turn_id), ...judgeOutcome(outcome), outcome, ended_at };
  } catch (error) {
    if (!(error instanceof Refusal) || isPassingFault(error)) throw error;

    if (error.code === "not_found") return { status: "canceled", detail: "Its session is gone." };
    return { status: "failed", detail: error.message };
  }
}

/** The turn goes on after that, and may well succeed. Set-up comes before its first reply. */
function findSetupFailure(view: SessionView, turnId: string): string | undefined {
  for (const event of view.log.events(view.state.turnsById.get(turnId)?.inputSeq ?? 0)) {
    if (event.type === "notice" && event.code === "setup_failed") return cut(event.text);
    if (event.type === "message.added" && event.message.role === "assistant") break;
  }
  return undefined;
}

/** An ending that someone asked for is no failure of the schedule's. */
function judgeOutcome({ status, detail }: Outcome): RunEnding {
  if (status === "answered" || status === "command") return { status: "succeeded" };

  const cause = cut(detail ?? `Its turn ended as ${status}.`);
  const wasAskedFor = status === "canceled" || status === "stopped";
  return { status: wasAskedFor ? "canceled" : "failed", detail: cause };
}

function settleCondition(
  schedule: StoredSchedule,
  run: StoredRun,
  session_id: string,
  { outcome, ...ending }: RunEnding,
): void {
  schedule.leftovers.push({ kind: "session", session_id });
  run.session_id = undefined;
  run.turn_id = undefined;

  if (!outcome?.check || !run.condition) {
    endRun(schedule, run, ending);
    return;
  }

  const { passed, output } = outcome.check;
  run.condition = { ...run.condition, passed, output: passed ? output : cutStart(output) };

  if (passed) {
    run.status = "starting";
    return;
  }

  const detail = "Its condition did not exit 0.";
  endRun(schedule, run, { ...ending, status: "skipped", reason: "condition", detail });
}

function shorten({ output: _output, text, detail, check, ...outcome }: Outcome): Outcome {
  return {
    ...outcome,
    text: text && cut(text),
    detail: detail && cut(detail),
    check: check && { ...check, output: cutStart(check.output) },
  };
}

function cut(text: string): string {
  return text.length > KEPT_CHARACTERS ? `${headOf(text, KEPT_CHARACTERS)}…` : text;
}

/** A command's last line says how it ended. */
function cutStart(text: string): string {
  return text.length > KEPT_CHARACTERS ? `…${tailOf(text, KEPT_CHARACTERS)}` : text;
}
