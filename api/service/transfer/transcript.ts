import type { Card, SessionEvent } from "../../contract/events.ts";
import type { Message } from "../../contract/messages.ts";
import type { Question } from "../../contract/questions.ts";
import { describeSession } from "../../session/describe.ts";
import type { SessionView } from "../../store/session-view.ts";

/** One line that Markdown shows as it is. */
function literal(text: string): string {
  return text.replace(/\s+/g, " ").replace(/[\\`*_[\]<>#|~&]/g, "\\$&");
}

/** A fence that nothing in the text can close. */
function fenced(text: string, language = ""): string {
  const longest = (text.match(/`{3,}/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
  const fence = "`".repeat(longest + 1);
  return `${fence}${language}\n${text.replace(/\n$/, "")}\n${fence}`;
}

/** A message is Markdown already. A code block that it leaves open is closed, so that it swallows nothing. */
function prose(text: string): string {
  let open: string | undefined;
  for (const [, fence = "", rest = ""] of text.matchAll(/^ {0,3}(`{3,}(?!.*`)|~{3,})(.*)$/gm)) {
    if (open === undefined) open = fence;
    else if (fence.startsWith(open) && rest.trim() === "") open = undefined;
  }
  return open === undefined ? text.trimEnd() : `${text.trimEnd()}\n${open}`;
}

function headingOf({
  role,
  kind,
  source,
  tool_name = "a tool",
  tool_status = "ok",
  interrupted,
}: Message): string {
  if (role === "tool")
    return `### ${literal(`Result of ${tool_name}${tool_status === "ok" ? "" : ` (${tool_status})`}`)}`;
  if (role === "assistant") return interrupted ? "## Assistant (interrupted)" : "## Assistant";
  const who = (kind ?? "user").replaceAll("_", " ").replace(/^./, (first) => first.toUpperCase());
  return `## ${literal(source ? `${who} (${source})` : who)}`;
}

function messageBlocks(message: Message): string[] {
  const { role, kind, text, reasoning, images = [], tool_calls = [], diff } = message;
  return [
    headingOf(message),
    reasoning ? `<details><summary>Reasoning</summary>\n\n${fenced(reasoning)}\n\n</details>` : "",
    role === "tool" || kind === "shell" ? fenced(text) : prose(text),
    ...images.map(({ name, width, height }) => `Image: ${literal(name)}, ${width}x${height}`),
    ...tool_calls.map(
      (call) =>
        `Calls ${literal(call.name)}:\n\n${fenced(JSON.stringify(call.arguments, null, 2), "json")}`,
    ),
    diff ? fenced(diff, "diff") : "",
  ];
}

function questionBlocks({ text, options, approval }: Question): string[] {
  const choices = options.map((label) => `- ${literal(label)}`).join("\n");
  if (!approval) return ["### Question", prose(text), choices];
  // The text quotes the command, which Markdown would garble.
  return ["### Approval", fenced(text), choices];
}

function answerBlock({ answer, by }: SessionEvent<"question.answered">): string {
  const said = [answer.dismiss ? "Dismissed" : answer.options?.join(", "), answer.text]
    .filter(Boolean)
    .join(": ");
  const who = by ? ` by ${by.token}${by.parent ? " (another agent)" : ""}` : "";
  return `> ${literal(`Answered${who}: ${said}`)}`;
}

function cardBlocks({ title, body, actions }: Card): string[] {
  // One with no title only takes its namesake away.
  if (!title) return [];
  const offered = actions.map(({ label, command }) => literal(`${label} (${command})`)).join(", ");
  return [`### Card: ${literal(title)}`, prose(body), offered && `Actions: ${offered}`];
}

/** What a turn shows to the person, beside its messages. */
function asideBlocks(event: SessionEvent): string[] {
  if (event.type === "question.asked") return questionBlocks(event.question);
  if (event.type === "question.answered") return [answerBlock(event)];
  if (event.type === "question.withdrawn") return ["> The question was withdrawn."];
  return event.type === "card" ? cardBlocks(event.card) : [];
}

function blocksOf(event: SessionEvent, conversation: ReadonlySet<number>): string[] {
  if (event.type === "command.started") return ["## Command", fenced(event.message.text)];
  if ("message" in event) return conversation.has(event.seq) ? messageBlocks(event.message) : [];
  if (event.type !== "turn.ended" || event.status === "answered") return [];
  if (event.status === "command") return [event.text ? fenced(event.text) : ""];
  return [`> ${literal(`The turn ended as ${event.status}. ${event.detail ?? ""}`.trim())}`];
}

/** The conversation as Markdown, a piece at a time. */
export function* transcript({ state, log }: SessionView): Generator<string> {
  const { id, title, preview, dir, model, created_at, cursor } = describeSession(state);
  const conversation = new Set(state.messages);
  const facts = Object.entries({
    Session: id,
    Folder: dir,
    Model: model ?? "none",
    Started: created_at,
  });
  yield `# ${literal(title ?? (preview || "Session"))}\n\n`;
  yield facts.map(([name, value]) => `- ${name}: ${literal(value)}\n`).join("");
  const rolledBack = new Set<string>();
  let shellTurn: string | undefined;
  for (const event of log.events(0, cursor)) {
    const { type, seq, turn_id } = event;
    if (type === "message.added" && event.message.kind === "shell" && conversation.has(seq))
      shellTurn = turn_id;
    // Its ending repeats the output.
    if (type === "turn.ended" && event.status === "command" && turn_id === shellTurn) continue;
    if (type === "message.added" && turn_id && !conversation.has(seq)) rolledBack.add(turn_id);
    const asides = turn_id && rolledBack.has(turn_id) ? [] : asideBlocks(event);
    for (const block of [...blocksOf(event, conversation), ...asides])
      if (block) yield `\n${block}\n`;
  }
}
