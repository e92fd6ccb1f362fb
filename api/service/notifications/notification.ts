// What a receiver is told: a payload for programs, and the same in words for people.
import type { Question } from "../../contract/questions.ts";
import type { ScheduleDisabled } from "../../contract/schedules.ts";
import type { AnyWebhookPayload, Attention } from "../../contract/webhooks.ts";
import { describeSession } from "../../session/describe.ts";
import { getResult } from "../../session/outcome.ts";
import type { SessionState } from "../../session/state.ts";
import type { NotifiedEvent } from "./attention.ts";

/** What a person reads. `subject` and `body` may be anyone's text, of any length. */
export interface Wording {
  tone: "question" | "failure" | "news";
  /** What happened, in a few words of chi's own. */
  headline: string;
  /** What it happened to, such as a session's title. */
  subject: string;
  body: string;
  url?: string;
}

export interface Notification {
  /** The same in each attempt to deliver it. */
  id: string;
  payload: AnyWebhookPayload;
  wording: Wording;
}

const ENDING_WORDS: Record<string, Pick<Wording, "tone" | "headline">> = {
  answered: { tone: "news", headline: "Done" },
  command: { tone: "news", headline: "Command done" },
  canceled: { tone: "news", headline: "Canceled" },
  stopped: { tone: "news", headline: "Stopped" },
  limit: { tone: "failure", headline: "Stopped at a limit" },
};
const FAILURE_WORDS = { tone: "failure", headline: "Failed" } as const;

const QUESTION_HEADLINES: Record<string, string> = {
  approval: "Approval needed",
  tool_call: "Waiting for a tool",
};

/** Returns the notification of a session's event. `publicUrl` is the web page's address. */
export function describeEvent(
  state: SessionState,
  event: NotifiedEvent,
  { attention, publicUrl }: { attention?: Attention; publicUrl?: string },
): Notification {
  const session = describeSession(state);
  const title = session.title ?? session.preview;
  const url = createPageLink(publicUrl, `#/sessions/${session.id}`);

  const { type, at: timestamp, seq, turn_id } = event;
  const id = `msg_${session.id}_${seq}`;
  const place = { session_id: session.id, turn_id, seq, metadata: session.metadata };
  const common = { ...place, title, url, attention };

  if (event.type === "question.asked") {
    const { question } = event;
    const payload = { type, timestamp, data: { ...common, question } };
    return { id, payload, wording: { ...wordQuestion(question), subject: title, url } };
  }

  const { status, schedule } = event;
  const data = { ...common, schedule, status, ...getResult(event) };

  const words = ENDING_WORDS[status] ?? FAILURE_WORDS;
  const subject = schedule?.name ?? title;
  const body = event.detail ?? event.text ?? "";
  return { id, payload: { type, timestamp, data }, wording: { ...words, subject, body, url } };
}

/** Returns the notification that a schedule will not run until someone enables it. */
export function describeDisabling(
  { id, name }: { id: string; name: string },
  disabled: ScheduleDisabled,
  publicUrl: string | undefined,
): Notification {
  const url = createPageLink(publicUrl, "#/schedules");
  const data = { schedule_id: id, title: name, url, disabled };
  const headline = "Schedule disabled";

  return {
    id: `msg_${id}_${Date.parse(disabled.at)}`,
    payload: { type: "schedule.disabled", timestamp: disabled.at, data },
    wording: { tone: "failure", headline, subject: name, body: disabled.detail, url },
  };
}

/** Returns the notification by which a person tries a receiver. */
export function describeTest(id: string, publicUrl: string | undefined): Notification {
  const title = "A message from chi";
  const text = "This receiver works.";
  const url = createPageLink(publicUrl, "#/");

  return {
    id: `msg_test_${id}`,
    payload: { type: "test", timestamp: new Date().toISOString(), data: { title, text, url } },
    wording: { tone: "news", headline: "Test", subject: title, body: text, url },
  };
}

function wordQuestion({ kind, text, options }: Question): Omit<Wording, "subject"> {
  const choices = kind === "question" ? options.map((option) => `• ${option}`) : [];
  const headline = QUESTION_HEADLINES[kind] ?? "Question";
  return { tone: "question", headline, body: [text, ...choices].join("\n") };
}

/** A login or a query in the configured address is left out. */
function createPageLink(publicUrl: string | undefined, route: string): string | undefined {
  if (publicUrl === undefined) return undefined;

  const { origin, pathname } = new URL(publicUrl);
  return `${origin}${pathname.replace(/\/*$/, "/")}${route}`;
}
