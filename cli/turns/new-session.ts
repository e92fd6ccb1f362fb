// The flags that describe a new session, for `chi send --new` and the terminal alike. A flag has a
// field in `NewSessionFlags`, an option in `newSessionOptions` and a line in the request.

import type { CreateSessionRequest } from "chi-sdk";
import { InvalidArgumentError, Option } from "commander";
import type { Cli } from "../cli.ts";
import { usageError } from "../failure.ts";
import { readMcpConfig } from "../mcp/config-file.ts";
import { choiceOption, collectNames } from "../options.ts";
import { type CallerFlags, callerOptions, readCallerFields } from "./caller-flags.ts";
import { buildLimits, type LimitFlags, limitOptions, parseWaitOut } from "./limits.ts";
import { type SandboxFlags, sandboxOptions } from "./sandbox-flags.ts";
import {
  CONTEXT_APPLY_TIMES,
  CONTEXT_STRATEGIES,
  ON_ASK_MODES,
  PARENT_ANSWER_LEVELS,
  THINKING_LEVELS,
} from "./setting-choices.ts";
import { buildWorktreeRequest, type WorktreeFlags, worktreeOptions } from "./worktree-flags.ts";

const TOKENS_PER_UNIT: Record<string, number> = { k: 1e3, m: 1e6 };

/** What `--unattended` stands for. Any of these flags, given beside it, wins. */
const UNATTENDED: NewSessionFlags = { sandbox: "workspace", onAsk: "deny", waitOut: 43_200 };

type Settings = Record<string, unknown>;

export interface NewSessionFlags extends CallerFlags, LimitFlags, SandboxFlags, WorktreeFlags {
  dir?: string;
  continues?: string;
  model?: string;
  title?: string;
  thinking?: CreateSessionRequest["thinking"];
  toolkit?: string;
  tool?: string[];
  noTool?: string[];
  set?: Settings;
  llmContext?: CreateSessionRequest["llm_context"];
  llmContextApply?: CreateSessionRequest["llm_context_apply"];
  llmContextBudget?: number;
  waitOut?: number;
  parentAnswers?: CreateSessionRequest["parent_answers"];
  memory?: string[];
  mute?: string[];
  mcpConfig?: string;
  unattended?: boolean;
  onAsk?: CreateSessionRequest["on_ask"];
}

/** Returns the options, which have a heading of their own in a command's help. */
export function newSessionOptions(): Option[] {
  const options = [
    new Option("--dir <dir>", "its folder; here, by default the current one").conflicts(
      "continues",
    ),
    new Option("--continues <id>", "follow this session (or last:ID), with its settings and recap"),
    new Option("--model <model>", "host:model, a model's id or an alias"),
    new Option("--title <text>", "its title"),
    choiceOption("--thinking <level>", "how hard it thinks", THINKING_LEVELS),
    new Option("--toolkit <name>", "its set of tools"),
    namesOption("--tool <names>", "add tools; repeatable"),
    namesOption("--no-tool <names>", "remove tools; repeatable"),
    ...callerOptions(),
    new Option("--set <key=value>", "a session setting; repeatable").argParser(collectSetting),
    choiceOption(
      "--llm-context <strategy>",
      "how old tool outputs are dropped",
      CONTEXT_STRATEGIES,
    ),
    choiceOption("--llm-context-apply <when>", "when that reaches the prompt", CONTEXT_APPLY_TIMES),
    new Option(
      "--llm-context-budget <tokens>",
      "a context size to stay under: 32k, or off",
    ).argParser(parseContextBudget),
    new Option("--wait-out <time>", "how long a turn may pause for its model's host").argParser(
      parseWaitOut,
    ),
    choiceOption("--parent-answers <level>", "what another agent may answer", PARENT_ANSWER_LEVELS),
    namesOption("--memory <names>", "preload memories; repeatable"),
    namesOption("--mute <names>", "hide memories; repeatable"),
    new Option("--mcp-config <file>", "a JSON file with MCP servers for this session alone"),
    ...sandboxOptions(),
    choiceOption("--on-ask <mode>", "whether a question waits for you, or is denied", ON_ASK_MODES),
    new Option("--unattended", "short for --sandbox workspace --on-ask deny --wait-out 12h"),
    ...worktreeOptions(),
  ];

  return [...options.map((option) => option.helpGroup("A new session:")), ...limitOptions()];
}

/** Returns the request that creates the session, without its first message. */
export function buildSessionRequest(cli: Cli, given: NewSessionFlags): CreateSessionRequest {
  const flags = given.unattended ? { ...UNATTENDED, ...given } : given;

  return {
    dir: getSessionFolder(cli, flags),
    continues: flags.continues,
    model: flags.model,
    title: flags.title,
    thinking: flags.thinking,
    toolkit: flags.toolkit,
    tools: flags.tool,
    no_tools: flags.noTool,
    ...readCallerFields(flags),
    settings: flags.set,
    llm_context: flags.llmContext,
    llm_context_apply: flags.llmContextApply,
    llm_context_budget_tokens: flags.llmContextBudget,
    wait_out: flags.waitOut,
    parent_answers: flags.parentAnswers,
    memories: flags.memory,
    muted_memories: flags.mute,
    mcp_servers: flags.mcpConfig === undefined ? undefined : readMcpConfig(flags.mcpConfig),
    sandbox: flags.sandbox,
    sandbox_hosts: flags.allowHost,
    on_ask: flags.onAsk,
    ...buildLimits(flags),
    worktree: buildWorktreeRequest(flags),
  };
}

function getSessionFolder(cli: Cli, { dir, continues }: NewSessionFlags): string | undefined {
  if (continues !== undefined) return undefined;
  if (dir === "") throw usageError("--dir is empty. Give a folder.");
  return cli.resolveFolder(dir ?? ".", "A new session's --dir");
}

function namesOption(flags: string, description: string): Option {
  const option = new Option(flags, description).argParser(collectNames);

  // Commander would take `--no-tool` as the negation of `--tool`.
  option.negate = false;
  return option;
}

/** `off` is 0, which stands for the model's whole window. */
function parseContextBudget(value: string): number {
  const text = value
    .trim()
    .toLowerCase()
    .replace(/[_,](?=\d{3})/g, "");
  if (text === "off" || text === "0") return 0;

  const [, amount, unit = ""] = /^(\d+(?:\.\d+)?)([km]?)$/.exec(text) ?? [];
  const tokens = Math.round(Number(amount) * (TOKENS_PER_UNIT[unit] ?? 1));
  if (tokens >= 4000 && tokens <= 10_000_000) return tokens;

  throw new InvalidArgumentError("It takes a number of tokens from 4k to 10M, or off.");
}

function collectSetting(pair: string, earlier: Settings = {}): Settings {
  const [, key, value = ""] = /^([^=]+)=(.*)$/s.exec(pair) ?? [];
  if (!key) throw new InvalidArgumentError("It takes KEY=VALUE.");

  return { ...earlier, [key]: parseSettingValue(value) };
}

/** A value that reads as JSON is that value, so `false` and `3` are not text. */
function parseSettingValue(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return text;
  }
}
