import { readFile } from "node:fs/promises";
import { resolve } from "node:path";
import { messageOf } from "../../base/errors.ts";
import { isObject } from "../../base/json.ts";
import { decodeText } from "../../base/text-file.ts";
import { fromHome, type Paths } from "../../config/paths.ts";
import type { Message } from "../../contract/messages.ts";
import { HostError, ModelError } from "../errors.ts";
import type { Endpoint } from "../hosts/endpoints.ts";
import { pause } from "../pause.ts";
import type { RawReply, ReplyListener, RequestContext } from "../protocols/types.ts";
import { DEMO_RULES } from "./demo.ts";
import type { ScriptRule, ScriptStep } from "./script-file.ts";

/** The kinds of user message that give background rather than ask for something. */
const BACKGROUND_KINDS = ["note", "turn_note", "summary", "shell"];

/** What `{{prompt}}`, `{{result}}` and `{{1}}` stand for. */
type Variables = Record<string, string | undefined>;

/** Returns a scripted host's reply. The history alone decides it, so a restart changes nothing. */
export async function playScript(
  { host, request }: RequestContext,
  paths: Paths,
  listener: ReplyListener,
  signal: AbortSignal,
): Promise<RawReply> {
  const promptIndex = request.messages.findLastIndex(isPrompt);
  const prompt = request.messages[promptIndex]?.text ?? "";
  const sincePrompt = request.messages.slice(promptIndex + 1);

  // A request with no tools, such as one for a summary, quotes prompts that must not call again.
  const rules = await loadRules(host, paths);
  const playable = request.tools.length > 0 ? rules : rules.filter(callsNoTool);
  const { rule, groups } = findRule(playable, prompt, host);

  const step = getStep(rule, sincePrompt.filter(({ role }) => role === "assistant").length);
  const result = sincePrompt.findLast(({ role }) => role === "tool")?.text.trimEnd();
  const variables = { ...Object.fromEntries(groups.entries()), prompt, result };
  return playStep(step, variables, listener, signal);
}

function isPrompt({ role, kind = "" }: Message): boolean {
  return role === "user" && !BACKGROUND_KINDS.includes(kind);
}

function callsNoTool({ steps }: ScriptRule): boolean {
  return steps.every((step) => !step.tool_calls);
}

async function loadRules(host: Endpoint, paths: Paths): Promise<readonly ScriptRule[]> {
  const { name, source, config } = host;
  if (source === "built_in") return DEMO_RULES;
  if (!config.file) {
    throw refuse(host, `The host ${name} has no script. Name one in hosts.${name}.file.`);
  }

  const path = resolve(paths.config, fromHome(config.file, paths));
  const { parseScript } = await import("./script-file.ts");
  try {
    return parseScript(decodeText(await readFile(path)));
  } catch (error) {
    throw refuse(host, `The script of host ${name}, ${path}, cannot be used: ${messageOf(error)}.`);
  }
}

function findRule(
  rules: readonly ScriptRule[],
  prompt: string,
  host: Endpoint,
): { rule: ScriptRule; groups: RegExpExecArray } {
  for (const rule of rules) {
    const groups = new RegExp(rule.match ?? "", "is").exec(prompt);
    if (groups) return { rule, groups };
  }

  throw refuse(
    host,
    `No rule in the script of host ${host.name} matches the prompt. ` +
      "End it with a rule that has no `match`.",
  );
}

/** Past the end, the last step repeats, unless it calls a tool and so would never let go. */
function getStep({ steps }: ScriptRule, index: number): ScriptStep {
  const step = steps[index];
  if (step) return step;

  const last = steps.at(-1);
  return last && !last.tool_calls ? last : { text: "The script has no more steps." };
}

async function playStep(
  step: ScriptStep,
  variables: Variables,
  listener: ReplyListener,
  signal: AbortSignal,
): Promise<RawReply> {
  const { delay, word_delay: wordDelay, error } = step;
  if (delay) await pause(delay, signal);
  if (error) throw new HostError({ status: error.status, body: error.message });

  const output = {
    reasoning: fillText(step.reasoning ?? "", variables),
    text: fillText(step.text ?? "", variables),
  };
  for (const channel of ["reasoning", "text"] as const) {
    const pieces = wordDelay ? output[channel].match(/\s*\S+|\s+/g) : [output[channel]];
    for (const piece of pieces ?? []) {
      listener.onDelta(channel, piece);
      if (wordDelay) await pause(wordDelay, signal);
    }
  }

  const calls = (step.tool_calls ?? []).map(({ name, arguments: input = {} }) => ({
    name,
    arguments: JSON.stringify(fillValue(input, variables)),
  }));
  return { ...output, calls, finish: "stop", counts: {} };
}

function fillText(text: string, variables: Variables): string {
  return text.replace(/\{\{(prompt|result|\d)\}\}/g, (_, name) => variables[name] ?? "");
}

function fillValue(value: unknown, variables: Variables): unknown {
  if (typeof value === "string") return fillText(value, variables);
  if (Array.isArray(value)) return value.map((item) => fillValue(item, variables));
  if (!isObject(value)) return value;

  const entries = Object.entries(value).map(([key, item]) => [key, fillValue(item, variables)]);
  return Object.fromEntries(entries);
}

function refuse(host: Endpoint, message: string): ModelError {
  return new ModelError("bad_request", message, { host: host.name });
}
