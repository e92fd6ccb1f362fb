import type { CreateSessionRequest } from "chi-sdk";
import { InvalidArgumentError, Option } from "commander";
import type { Cli } from "./cli.ts";
import { commaList } from "./declare.ts";
import { usageError } from "./failure.ts";

export interface NewSessionFlags
  extends Pick<
    CreateSessionRequest,
    "dir" | "continues" | "model" | "title" | "thinking" | "toolkit"
  > {
  tool?: string[];
  noTool?: string[];
  set?: Record<string, unknown>;
  llmContext?: CreateSessionRequest["llm_context"];
  parentAnswers?: CreateSessionRequest["parent_answers"];
  memory?: string[];
  mute?: string[];
}

/** A value that reads as JSON is that value, so `false` and `3` are not text. */
function setting(pair: string, earlier: Record<string, unknown> = {}): Record<string, unknown> {
  const [, key, value = ""] = /^([^=]+)=(.*)$/s.exec(pair) ?? [];
  if (!key) throw new InvalidArgumentError("It takes KEY=VALUE.");
  try {
    return { ...earlier, [key]: JSON.parse(value) };
  } catch {
    return { ...earlier, [key]: value };
  }
}

/** Commander would take `--no-tool` as the negation of `--tool`. */
function notNegated(option: Option): Option {
  option.negate = false;
  return option;
}

/** The flags that describe a new session. */
export function newSessionOptions(): Option[] {
  return [
    new Option("--dir <dir>", "its folder; here, by default the current one").conflicts(
      "continues",
    ),
    new Option("--continues <id>", "follow this session (or last:ID), with its settings and recap"),
    new Option("--model <model>", "host:model, a model's id or an alias"),
    new Option("--title <text>", "its title"),
    new Option("--thinking <level>", "how hard it thinks").choices([
      "default",
      "off",
      "low",
      "medium",
      "high",
    ]),
    new Option("--toolkit <name>", "its set of tools"),
    new Option("--tool <names>", "add tools; repeatable").argParser(commaList),
    notNegated(new Option("--no-tool <names>", "remove tools; repeatable").argParser(commaList)),
    new Option("--set <key=value>", "a session setting; repeatable").argParser(setting),
    new Option("--llm-context <strategy>", "how old tool outputs are dropped").choices([
      "none",
      "stale",
      "forget",
    ]),
    new Option("--parent-answers <level>", "what another agent may answer").choices([
      "hard",
      "standard",
      "soft",
    ]),
    new Option("--memory <names>", "preload memories; repeatable").argParser(commaList),
    new Option("--mute <names>", "hide memories; repeatable").argParser(commaList),
  ].map((option) => option.helpGroup("A new session:"));
}

function folderOf(cli: Cli, { dir, continues }: NewSessionFlags): string | undefined {
  if (continues !== undefined) return undefined;
  if (dir === "") throw usageError("--dir is empty. Give a folder.");
  return cli.folder(dir ?? ".", "A new session's --dir");
}

export function newSessionRequest(cli: Cli, flags: NewSessionFlags): CreateSessionRequest {
  const { continues, model, title, thinking, toolkit } = flags;
  return {
    dir: folderOf(cli, flags),
    continues,
    model,
    title,
    thinking,
    toolkit,
    tools: flags.tool,
    no_tools: flags.noTool,
    settings: flags.set,
    llm_context: flags.llmContext,
    parent_answers: flags.parentAnswers,
    memories: flags.memory,
    muted_memories: flags.mute,
  };
}
