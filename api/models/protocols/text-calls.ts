import { objectOf, objectsOf, parseJson, textOf } from "../../base/json.ts";
import type { ModelSettings } from "../../config/model-schema.ts";
import type { ToolSpec } from "../../contract/messages.ts";
import { endsInCode } from "./code-spans.ts";
import type { RawCall } from "./types.ts";

type Profile = ModelSettings["profile"];

/** A way in which models write tool calls, which reach chi as text when the server does not parse them. */
interface Style {
  profiles: readonly Profile[];
  markers: readonly string[];
  /** Matches a whole block that starts at `lastIndex`. */
  block: RegExp;
  read(match: RegExpExecArray, tools: readonly ToolSpec[]): RawCall[];
}

/** Qwen writes every value as bare text, so the schema says what it is. */
function typed(value: string, schema: unknown): unknown {
  const { type, anyOf, oneOf } = objectOf(schema);
  const types = [type, ...objectsOf(anyOf ?? oneOf).map((each) => each.type)]
    .flat()
    .filter(Boolean);
  if (types.length === 0 || types.includes("string")) return value;
  const parsed = parseJson(value.trim().replace(/^(True|False)$/, (word) => word.toLowerCase()));
  return parsed === undefined ? value : parsed;
}

const QWEN: Style = {
  profiles: ["qwen36"],
  markers: ["<tool_call>", "<function="],
  block:
    /(?:<tool_call>\s*)?<function=([^>\s]+)>((?:\s*<parameter=[^>\s]+>.*?<\/parameter>)??)\s*<\/function>(?:\s*<\/tool_call>)?/sy,
  read([, name = "", body = ""], tools) {
    const properties = objectOf(tools.find((tool) => tool.name === name)?.parameters.properties);
    const pairs = [
      ...body.matchAll(/<parameter=([^>\s]+)>\n?(.*?)\n?<\/parameter>(?=\s*(?:<parameter=|$))/gs),
    ];
    const entries = pairs.map(([, key = "", value = ""]) => [key, typed(value, properties[key])]);
    return [{ name, arguments: JSON.stringify(Object.fromEntries(entries)) }];
  },
};

const HERMES: Style = {
  profiles: ["hermes", "qwen36"],
  markers: ["<tool_call>"],
  // Strings are stepped over whole, because one may hold the closing tag. The second form takes broken JSON.
  block: /<tool_call>\s*([{[](?:"[^"\\]*(?:\\.[^"\\]*)*"|[^"<])*|[{[].*?)<\/tool_call>/sy,
  read([, body = ""]) {
    const parsed = parseJson(body);
    if (parsed === undefined)
      return [{ name: /"name"\s*:\s*"([^"]+)"/.exec(body)?.[1] ?? "", arguments: body }];
    // SmolLM2 writes a list of calls in one pair of tags.
    return [parsed].flat().map((each) => {
      const { name, parameters, arguments: input = parameters ?? {} } = objectOf(each);
      return {
        name: textOf(name),
        arguments: typeof input === "string" ? input : JSON.stringify(input),
      };
    });
  },
};

const GEMMA: Style = {
  profiles: ["gemma4"],
  markers: ["<|tool_call>"],
  block: /<\|tool_call>\s*call:([^{\s]+)\s*(\{.*?\})\s*<tool_call\|>(?:<\|tool_response>)?/sy,
  read([, name = "", body = ""]) {
    // JSON, but for bare keys and for strings between <|"|> marks, which have no escapes.
    const json = body.replace(
      /<\|"\|>(.*?)<\|"\|>|"[^"\\]*(?:\\.[^"\\]*)*"|([\w$.-]+)(?=\s*:)/gs,
      (found, text, key) =>
        text === undefined && key === undefined ? found : JSON.stringify(text ?? key),
    );
    return [{ name, arguments: json }];
  },
};

/** With no profile, every style is recognised. */
export function callStyles(profile: Profile, tools: readonly ToolSpec[]): Style[] {
  if (tools.length === 0) return [];
  return [QWEN, HERMES, GEMMA].filter(
    (style) => profile === undefined || style.profiles.includes(profile),
  );
}

/** Bounds the work on a reply that repeats an opening tag without end. */
const MAX_MARKERS = 256;

/** Takes out of a reply the whole blocks, outside code, that call an offered tool. */
export function recoverCalls(
  content: string,
  profile: Profile,
  tools: readonly ToolSpec[],
): { text: string; calls: RawCall[] } {
  const styles = callStyles(profile, tools);
  const calls: RawCall[] = [];
  let text = "";
  let done = 0;
  let budget = MAX_MARKERS;
  for (const { index } of content.matchAll(/<\|?tool_call>|<function=/g)) {
    if (index < done) continue;
    if (budget-- === 0) break;
    const before = text + content.slice(done, index);
    if (endsInCode(before)) continue;
    for (const style of styles) {
      const pattern = new RegExp(style.block);
      pattern.lastIndex = index;
      const match = pattern.exec(content);
      const found = match ? style.read(match, tools) : [];
      if (
        found.length === 0 ||
        !found.every((call) => tools.some((tool) => tool.name === call.name))
      )
        continue;
      calls.push(...found);
      text = before;
      done = pattern.lastIndex;
      break;
    }
  }
  const after = content.slice(done);
  return { text: calls.length > 0 ? text + after.trim() : content, calls };
}
