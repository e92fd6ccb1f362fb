// Puts a session's question to the person in the editor: as a form, or as a request for permission.
import {
  CreateElicitationResponse,
  type ElicitationPropertySchema,
  methods,
  type PermissionOption,
  type PermissionOptionKind,
  type RequestPermissionRequest,
  type ToolCall,
  type ToolCallContent,
} from "@agentclientprotocol/sdk";
import type { Answer, Question, Schemas } from "chi-sdk";
import { escapeForTerminal, toOneLine } from "../io/escape.ts";
import { joinParts } from "../terminal/entries.ts";
import { verbatimContent } from "./content.ts";
import { describeChange } from "./diffs.ts";
import type { Editor } from "./editor.ts";
import type { SessionPaths } from "./folders.ts";
import { getToolKind } from "./tool-calls.ts";

/** What the person did. With `will_type`, their next message is the answer. */
export type Reaction =
  { kind: "answered"; answer: Answer } | { kind: "will_type" } | { kind: "cancelled" };

type Choice = Omit<PermissionOption, "optionId"> & { reaction: Reaction };

const DISMISSED: Reaction = { kind: "answered", answer: { dismiss: true } };

const OPTION_KINDS = new Map<string | undefined, PermissionOptionKind>([
  ["deny", "reject_once"],
  ["permit_wide", "allow_always"],
]);

/** Returns a question as the tool call that the editor asks about. */
export function describeQuestion(
  question: Question,
  toolCallId: string,
  paths: SessionPaths,
): ToolCall {
  const { text, header, approval, relayed_from } = question;
  const asker = relayed_from && `The delegate ${relayed_from} asks`;
  const subject = approval?.command ?? text.split("\n")[0];
  const title = toOneLine(joinParts([asker, approval ? undefined : header, subject], ": "));

  if (!approval) return { toolCallId, title, kind: "other", content: [verbatimContent(text)] };

  const content = describeApproval(approval, paths);
  if (question.allowed_options.length < question.options.length) {
    const hint = "The other options need a person, and a token with the scope approve.";
    content.push(verbatimContent(hint));
  }

  const locations = approval.paths?.map((path) => ({ path: paths.toEditor(path) }));
  return { toolCallId, title, kind: getToolKind(approval.tool), content, locations };
}

function describeApproval(approval: Schemas["Approval"], paths: SessionPaths): ToolCallContent[] {
  const { command, cwd, preview, rule, reason } = approval;
  const [path] = approval.paths ?? [];
  const content: ToolCallContent[] = [];

  // The command is shown whole, and with nothing hidden in it: it is what the person decides on.
  if (command) content.push(verbatimContent(escapeForTerminal(command), "sh"));

  if (preview && path) content.push(...describeChange(preview, paths.toEditor(path)).content);
  else if (preview) content.push(verbatimContent(preview));

  const where = cwd && `It would run in ${cwd}.`;
  content.push(verbatimContent(joinParts([where, `Rule ${rule}: ${reason}`], "\n")));
  return content;
}

/** Asks, and waits for the person. An abort takes the request back from the editor. */
export function askEditor(
  editor: Editor,
  question: Question,
  call: ToolCall,
  signal: AbortSignal,
): Promise<Reaction> {
  const isPlain = question.effects.every((effect) => effect === "answer");
  const hasForms = Boolean(editor.capabilities.elicitation?.form);

  if (isPlain && hasForms) return askWithForm(editor, question, call, signal);
  return askPermission(editor, listChoices(question), call, signal);
}

async function askPermission(
  { client, sessionId }: Editor,
  choices: Choice[],
  toolCall: ToolCall,
  cancellationSignal: AbortSignal,
): Promise<Reaction> {
  const options = choices.map(({ name, kind }, index) => ({ optionId: `${index}`, name, kind }));
  const request: RequestPermissionRequest = { sessionId, toolCall, options };
  const method = methods.client.session.requestPermission;

  const { outcome } = await client.request(method, request, { cancellationSignal });
  if (outcome.outcome === "cancelled") return { kind: "cancelled" };

  const choice = choices.find((_, index) => `${index}` === outcome.optionId);
  if (!choice) throw new Error(`The editor chose "${outcome.optionId}", which is not an option.`);
  return choice.reaction;
}

function listChoices(question: Question): Choice[] {
  const { options, effects, allowed_options, allow_freeform } = question;

  const choices = allowed_options.map(
    (name): Choice => ({
      name,
      kind: OPTION_KINDS.get(effects[options.indexOf(name)]) ?? "allow_once",
      reaction: { kind: "answered", answer: { options: [name] } },
    }),
  );
  if (question.kind !== "question") return choices;

  // A client that refuses all it is asked takes the first refusal, so that one ends the question.
  if (!effects.includes("deny")) {
    choices.push({ name: "Skip the question", kind: "reject_once", reaction: DISMISSED });
  }
  if (allow_freeform) {
    const name = "Answer in my next message";
    choices.push({ name, kind: "reject_once", reaction: { kind: "will_type" } });
  }
  return choices;
}

async function askWithForm(
  { client, sessionId }: Editor,
  question: Question,
  { toolCallId }: ToolCall,
  cancellationSignal: AbortSignal,
): Promise<Reaction> {
  const { text: message, header: title, allow_freeform } = question;
  const requestedSchema = {
    type: "object",
    title,
    properties: describeFields(question),
    required: allow_freeform ? [] : ["choice"],
  } as const;

  const response = await client.request(
    methods.client.elicitation.create,
    { mode: "form", sessionId, toolCallId, message, requestedSchema },
    { cancellationSignal },
  );
  if (response.action === "decline") return DISMISSED;
  if (!CreateElicitationResponse.isAccept(response)) return { kind: "cancelled" };

  const { choice, text } = response.content ?? {};
  const options = [choice ?? []].flat().map(String).filter(Boolean);
  const typed = String(text ?? "").trim() || undefined;

  if (options.length === 0 && !typed) return DISMISSED;
  return { kind: "answered", answer: { options, text: typed } };
}

function describeFields(question: Question): Record<string, ElicitationPropertySchema> {
  const { allowed_options: options, multi_select, allow_freeform } = question;
  const fields: Record<string, ElicitationPropertySchema> = {};

  if (multi_select) {
    fields.choice = { type: "array", title: "Choices", items: { type: "string", enum: options } };
  } else if (options.length > 0) {
    fields.choice = { type: "string", title: "Choice", enum: options };
  }

  if (allow_freeform) fields.text = { type: "string", title: "In your own words" };
  return fields;
}
