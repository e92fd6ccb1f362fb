import type { Card, SessionEvent } from "../../contract/events.ts";
import type { Message, ToolCall } from "../../contract/messages.ts";
import type { Question } from "../../contract/questions.ts";
import type { Session } from "../../contract/sessions.ts";
import { describeSession } from "../../session/describe.ts";
import type { SessionView } from "../../store/session-view.ts";
import { escapeLine, formatCode, formatProse } from "./markdown.ts";

/** Yields the conversation as Markdown, a block at a time. What was rolled back is left out. */
export function* formatTranscript({ state, log }: SessionView): Generator<string> {
  const session = describeSession(state);
  const conversation = new Set(state.messages);
  const rolledBackTurns = new Set<string>();
  let shellTurnId: string | undefined;

  yield formatHeader(session);
  for (const event of log.events(0, session.cursor)) {
    const { turn_id } = event;
    const isInConversation = conversation.has(event.seq);

    if (event.type === "message.added") {
      if (isInConversation && event.message.kind === "shell") shellTurnId = turn_id;
      if (!isInConversation && turn_id) rolledBackTurns.add(turn_id);
    }

    // The ending of a `!CMD` repeats the output that its message has shown.
    const isCommandEnd = event.type === "turn.ended" && event.status === "command";
    if (isCommandEnd && turn_id === shellTurnId) continue;

    const blocks = formatEvent(event, isInConversation);
    const isRolledBack = turn_id !== undefined && rolledBackTurns.has(turn_id);
    if (!isRolledBack) blocks.push(...formatInteraction(event));

    for (const block of blocks) {
      if (block) yield `\n${block}\n`;
    }
  }
}

function formatHeader({ id, title, preview, dir, model, created_at }: Session): string {
  const facts = { Session: id, Folder: dir, Model: model ?? "none", Started: created_at };
  const lines = Object.entries(facts).map(([name, value]) => `- ${name}: ${escapeLine(value)}\n`);
  return `# ${escapeLine(title ?? (preview || "Session"))}\n\n${lines.join("")}`;
}

/** Formats messages, commands and turns' endings. */
function formatEvent(event: SessionEvent, isInConversation: boolean): string[] {
  if (event.type === "command.started") return ["## Command", formatCode(event.message.text)];
  if ("message" in event) return isInConversation ? formatMessage(event.message) : [];

  if (event.type !== "turn.ended" || event.status === "answered") return [];
  if (event.status === "command") return event.text ? [formatCode(event.text)] : [];

  const ending = `The turn ended as ${event.status}. ${event.detail ?? ""}`;
  return [`> ${escapeLine(ending.trim())}`];
}

/** Formats what a turn shows to the person beside its messages: questions and cards. */
function formatInteraction(event: SessionEvent): string[] {
  switch (event.type) {
    case "question.asked":
      return formatQuestion(event.question);
    case "question.answered":
      return [formatAnswer(event)];
    case "question.withdrawn":
      return ["> The question was withdrawn."];
    case "question.denied":
      return ["> Denied without asking:", formatCode(event.denial.text)];
    case "check.started":
      return ["## Check", formatCode(event.until)];
    case "check.finished":
      return [`> The check ${event.check.passed ? "passed" : "failed"}.`];
    case "card":
      return formatCard(event.card);
    default:
      return [];
  }
}

function formatMessage(message: Message): string[] {
  const { role, kind, text, reasoning, images = [], files = [], tool_calls = [], diff } = message;
  const blocks = [formatHeading(message)];

  if (reasoning) {
    blocks.push(`<details><summary>Reasoning</summary>\n\n${formatCode(reasoning)}\n\n</details>`);
  }

  const isOutput = role === "tool" || kind === "shell";
  blocks.push(isOutput ? formatCode(text) : formatProse(text));

  for (const { name, width, height } of images) {
    blocks.push(`Image: ${escapeLine(name)}, ${width}x${height}`);
  }
  for (const { name, bytes } of files) blocks.push(`File: ${escapeLine(name)}, ${bytes} bytes`);
  blocks.push(...tool_calls.map(formatToolCall));
  if (diff) blocks.push(formatCode(diff, "diff"));
  return blocks;
}

function formatHeading(message: Message): string {
  const { role, kind, source, tool_name = "a tool", tool_status = "ok" } = message;

  if (role === "tool") {
    const status = tool_status === "ok" ? "" : ` (${tool_status})`;
    return `### ${escapeLine(`Result of ${tool_name}${status}`)}`;
  }
  if (role === "assistant") {
    return message.interrupted ? "## Assistant (interrupted)" : "## Assistant";
  }

  const label = (kind ?? "user").replaceAll("_", " ").replace(/^./, (first) => first.toUpperCase());
  return `## ${escapeLine(source ? `${label} (${source})` : label)}`;
}

function formatToolCall(call: ToolCall): string {
  const json = JSON.stringify(call.arguments, null, 2);
  return `Calls ${escapeLine(call.name)}:\n\n${formatCode(json, "json")}`;
}

function formatQuestion({ text, options, approval, call }: Question): string[] {
  if (call) return [`> Waits for the caller to run ${escapeLine(call.name)}.`];

  const choices = options.map((label) => `- ${escapeLine(label)}`).join("\n");

  // An approval's text quotes the command, which Markdown would garble.
  if (approval) return ["### Approval", formatCode(text), choices];
  return ["### Question", formatProse(text), choices];
}

function formatAnswer({ answer, by }: SessionEvent<"question.answered">): string {
  const choice = answer.dismiss ? "Dismissed" : answer.options?.join(", ");
  const content = [choice, answer.text].filter(Boolean).join(": ");

  let lead = "Answered";
  if (by) lead += ` by ${by.token}`;
  if (by?.parent) lead += " (another agent)";
  return `> ${escapeLine(`${lead}: ${content}`)}`;
}

function formatCard({ title, body, actions }: Card): string[] {
  // A card with no title only takes away an earlier one.
  if (!title) return [];

  const blocks = [`### Card: ${escapeLine(title)}`, formatProse(body)];
  const offers = actions.map(({ label, command }) => escapeLine(`${label} (${command})`));
  if (offers.length > 0) blocks.push(`Actions: ${offers.join(", ")}`);
  return blocks;
}
