import type { ChiEvent, Message } from "chi-sdk";
import { omitFlagAdvice } from "./failure.ts";

/** One line about something that happened to the session. */
export interface Remark {
  text: string;
  warn?: boolean;
  /** Markdown that unfolds beneath it. */
  more?: string;
  /** Another session that it is about. */
  sessionId?: string;
}

const ENDINGS: Record<string, Remark> = {
  failed: { text: "The turn failed.", warn: true },
  canceled: { text: "Cancelled." },
  limit: { text: "The turn reached its step limit.", warn: true },
  no_answer: { text: "The model gave no answer.", warn: true },
  worker_gone: { text: "The turn's worker died.", warn: true },
  stopped: { text: "The turn was stopped." },
};

const REWRITES: Record<string, string> = {
  compaction: "The model now has a summary in place of older messages.",
  rollback: "A turn was rolled back.",
  redo: "A rollback was undone.",
  stale: "Old tool outputs were dropped from the model's context.",
  forget: "Some tool outputs were dropped from the model's context.",
  images: "Old images were dropped from the model's context.",
};

function findEndingRemark(
  { status, detail }: ChiEvent<"turn.ended">,
  queued: Message | undefined,
): Remark | undefined {
  if (status === "answered" || status === "command") return undefined;
  if (queued) return { text: "A queued message was not run.", more: queued.text };

  const known = ENDINGS[status] ?? { text: `The turn ended: ${status}.` };
  return { ...known, text: detail ? omitFlagAdvice(detail) : known.text };
}

/** `queued` is the prompt of the event's turn, if that turn never started. */
export function findRemark(event: ChiEvent, queued: Message | undefined): Remark | undefined {
  switch (event.type) {
    case "turn.ended":
      return findEndingRemark(event, queued);
    case "turn.resumed":
      return { text: "The turn was picked up after an interruption." };
    case "notice":
      return { text: event.text, warn: event.level === "warn" };
    case "question.denied": {
      const { command, text } = event.denial;
      return { text: `Denied without asking: ${command ?? text}`, warn: true };
    }
    case "check.started":
      return { text: `Running the check: ${event.until}` };
    case "check.finished":
      return event.check.passed
        ? { text: "The check passed." }
        : {
            text: "The check failed.",
            warn: true,
            more: event.check.output.replace(/^/gm, "    "),
          };
    case "context.rewritten": {
      const text = REWRITES[event.reason];
      return text ? { text, more: event.summary?.text } : undefined;
    }
    case "session.updated":
      return event.setup.model ? { text: `The model is now ${event.setup.model}.` } : undefined;
    case "session.stopped":
      return { text: "The session was stopped. A message wakes it." };
    case "restart.requested":
      return { text: "The session will restart when it is idle." };
    case "restart.finished":
      return { text: event.detail ?? `Restarted on chi ${event.version}.` };
    case "task.started":
      return { text: `In the background: ${event.task.command}` };
    case "task.ended":
      return {
        text: `Background task ${formatTaskStatus(event.task)}: ${event.task.command}`,
        warn: event.task.status === "lost" || Boolean(event.task.exit_code),
      };
    case "plan.updated":
      return describePlan(event.plan);
    case "reminder.set":
      return {
        text: `Reminder every ${event.reminder.interval_minutes} min: ${event.reminder.description}`,
      };
    case "reminder.canceled":
      return { text: `The reminder "${event.name}" was cancelled.` };
    case "delegate.started":
      return { text: "A job went to another session.", sessionId: event.delegation.session_id };
    default:
      return undefined;
  }
}

function describePlan(plan: ChiEvent<"plan.updated">["plan"]): { text: string; more?: string } {
  if (plan.length === 0) return { text: "The plan was cleared." };

  const done = plan.filter(({ status }) => status === "completed").length;
  const current = plan.find(({ status }) => status === "in_progress");
  const progress = `Plan: ${done} of ${plan.length} done.`;
  const lines = plan.map(({ step, status }) => `- ${step} (${status.replace("_", " ")})`);

  return { text: current ? `${progress} Now: ${current.step}` : progress, more: lines.join("\n") };
}

export function formatTaskStatus({ status, exit_code }: ChiEvent<"task.ended">["task"]): string {
  return exit_code === undefined ? status : `${status} with ${exit_code}`;
}
