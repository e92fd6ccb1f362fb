import { readFile } from "node:fs/promises";
import { resolve } from "node:path";
import { messageOf } from "../../base/errors.ts";
import { decodeText } from "../../base/text-file.ts";
import { fromHome, type Paths } from "../../config/paths.ts";
import type { Message } from "../../contract/messages.ts";
import { ModelError } from "../errors.ts";
import { HostFault } from "../host-fault.ts";
import type { Endpoint } from "../hosts/endpoints.ts";
import type { Ask, Draft, Sink } from "../protocols/types.ts";
import { pause } from "../recovery/retry-policy.ts";
import { DEMO_RULES } from "./demo.ts";
import type { Rule } from "./script-file.ts";

/** User messages that give background rather than ask for something. */
const BACKGROUND = ["note", "turn_note", "summary", "shell"];

async function rulesOf(
  { source, name, config: { file } }: Endpoint,
  paths: Paths,
): Promise<readonly Rule[]> {
  if (source === "built_in") return DEMO_RULES;
  if (!file)
    throw new ModelError(
      "bad_request",
      `The host ${name} has no script. Name one in hosts.${name}.file.`,
    );
  const path = resolve(paths.config, fromHome(file, paths));
  const { parseScript } = await import("./script-file.ts");
  const rules = await readFile(path).then(decodeText).then(parseScript).catch(messageOf);
  if (typeof rules !== "string") return rules;
  throw new ModelError(
    "bad_request",
    `The script of host ${name}, ${path}, cannot be used: ${rules}.`,
  );
}

function filled(value: unknown, fill: (text: string) => string): unknown {
  if (typeof value === "string") return fill(value);
  if (Array.isArray(value)) return value.map((item) => filled(item, fill));
  if (typeof value !== "object" || value === null) return value;
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, filled(item, fill)]));
}

/** A scripted host's reply. The history alone decides it, so it is the same after a restart or a fork. */
export async function playScript(
  { host, request }: Ask,
  paths: Paths,
  sink: Sink,
  signal: AbortSignal,
): Promise<Draft> {
  const { messages, tools } = request;
  const asks = ({ role, kind = "" }: Message): boolean =>
    role === "user" && !BACKGROUND.includes(kind);
  const start = messages.findLastIndex(asks);
  const prompt = messages[start]?.text ?? "";
  const since = messages.slice(start + 1);
  const matchOf = (rule: Rule): RegExpExecArray | null =>
    new RegExp(rule.match ?? "", "is").exec(prompt);
  // A request with no tools, such as one for a summary, quotes the conversation and must not set its calls off again.
  const playable = (rule: Rule): boolean =>
    tools.length > 0 || !rule.steps.some((step) => step.tool_calls);
  const rule = (await rulesOf(host, paths)).find((each) => playable(each) && matchOf(each));
  if (!rule) {
    throw new ModelError(
      "bad_request",
      `No rule in the script of host ${host.name} matches the prompt. End it with a rule that has no \`match\`.`,
    );
  }

  const last = rule.steps.at(-1);
  const beyond = last && !last.tool_calls ? last : { text: "The script has no more steps." };
  const step = rule.steps[since.filter(({ role }) => role === "assistant").length] ?? beyond;
  const result = since.findLast(({ role }) => role === "tool")?.text.trimEnd();
  const values: Record<string, string | undefined> = {
    ...Object.fromEntries((matchOf(rule) ?? []).entries()),
    prompt,
    result,
  };
  const fill = (text = ""): string =>
    text.replace(/\{\{(prompt|result|\d)\}\}/g, (_, name) => values[name] ?? "");

  if (step.delay) await pause(step.delay, signal);
  if (step.error) throw new HostFault({ status: step.error.status, body: step.error.message });
  const said = { reasoning: fill(step.reasoning), text: fill(step.text) };
  for (const channel of ["reasoning", "text"] as const) {
    for (const piece of step.word_delay
      ? (said[channel].match(/\s*\S+|\s+/g) ?? [])
      : [said[channel]]) {
      sink.delta(channel, piece);
      if (step.word_delay) await pause(step.word_delay, signal);
    }
  }
  const calls = (step.tool_calls ?? []).map(({ name, arguments: input = {} }) => ({
    name,
    arguments: JSON.stringify(filled(input, fill)),
  }));
  return { ...said, calls, finish: "stop", counts: {} };
}
