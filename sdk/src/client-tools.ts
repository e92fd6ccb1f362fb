// Tools that run in the caller's own process. The server hands each call over as a question.
import { ChiError } from "./chi-error.ts";
import type { Answer, Question, Schemas, Session } from "./types.ts";

export interface ClientToolContext {
  /** The same each time that this call is handed over, so it can key what must happen once. */
  id: string;
  sessionId: string;
  /** The `signal` that was given to `ask` or `wait`. */
  signal?: AbortSignal;
}

export interface ClientTool {
  /** Tells the model what it does, and when to call it. */
  description: string;
  /** A JSON Schema of type `object`. `run` only gets arguments that are valid against it. */
  parameters?: Record<string, unknown>;
  /** Returns text, or any value that has a JSON form. The model is told of what it throws. */
  run(args: Record<string, unknown>, context: ClientToolContext): unknown;
}

/** By name. */
export type ClientTools = Record<string, ClientTool>;

/** Returns a new session's `client_tools`: these tools, and the listed ones of other names. */
export function declareTools(
  tools: ClientTools,
  listed: Schemas["ClientTool"][] = [],
): Schemas["ClientTool"][] {
  const declared = Object.entries(tools).map(([name, { description, parameters }]) => {
    return { name, description, parameters };
  });
  return [...listed.filter(({ name }) => !Object.hasOwn(tools, name)), ...declared];
}

/** Throws for a tool that the session was not created with, since it would never be called. */
export function checkDeclared(tools: ClientTools, { client_tools = [] }: Session): void {
  const isDeclared = (name: string): boolean => client_tools.some((tool) => tool.name === name);
  const missing = Object.keys(tools).find((name) => !isDeclared(name));
  if (missing === undefined) return;

  const advice = "Tools are declared when a session is created: start a new one, or continue it.";
  throw new ChiError("invalid_request", `The session has no client tool ${missing}. ${advice}`);
}

/** Runs a question's call, and returns its answer. Returns undefined if it is none of `tools`. */
export async function runToolCall(
  tools: ClientTools,
  { id, call }: Question,
  context: Omit<ClientToolContext, "id">,
): Promise<Answer | undefined> {
  if (!call || !Object.hasOwn(tools, call.name)) return undefined;

  try {
    const result = await tools[call.name]?.run(call.arguments, { id, ...context });
    return { text: typeof result === "string" ? result : (JSON.stringify(result) ?? "") };
  } catch (error) {
    // An abort is the caller's leaving, and not the tool's result. The call stays open.
    context.signal?.throwIfAborted();
    return { text: error instanceof Error ? error.message : String(error), is_error: true };
  }
}
