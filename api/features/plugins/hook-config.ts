import { resolve } from "node:path";
import { messageOf } from "../../base/errors.ts";
import { fromHome } from "../../config/paths.ts";
import type { ConfigSource } from "../../config/source.ts";
import { findToolTypos } from "../../guardrails/rules/tool-names.ts";
import { BUILT_IN_TOOLS } from "../../tools/built-in-tools.ts";
import { ConfigEntry, findName, suggestName } from "../extensions/config-entry.ts";
import { canDeny, HOOK_NAMES, HOOK_TIMEOUT_SECONDS, type ReportProblem } from "./hooks.ts";
import type { HookName } from "./plugin.ts";

const ENTRY_KEYS = ["command", "path", "tools", "required", "timeout", "settings"];
const RUBY_FILE = /^\S+\.rb$/i;

/** A hook that is a command, as config.yml gives it. */
export interface HookConfig {
  name: HookName;
  /** Its key in the config, such as `hooks.before_turn[0]`. */
  rule: string;
  argv: string[];
  required: boolean;
  /** The tools whose calls it sees, or undefined for all. */
  tools: string[] | undefined;
  timeout: number;
  settings: unknown;
}

/** Reads the entries under `hooks` in config.yml. One with a mistake is reported and left out. */
export function readHooks(config: ConfigSource, report: ReportProblem): HookConfig[] {
  const root = new ConfigEntry(config, ["hooks"], config.latest().hooks);
  const hooks: HookConfig[] = [];

  for (const [key, list] of root.asEntries()) {
    if (key === "hooks_dir") continue;

    for (const [index, entry] of list.asList().entries()) {
      try {
        if (isRubyHook(entry)) {
          const text = `${entry.location} is a Ruby hook, which chi skips. Give a command instead.`;
          report({ text, required: entry.at("required").asBoolean() });
          continue;
        }

        const name = findName(key, HOOK_NAMES);
        if (!name) throw list.createError(`is not a hook. ${suggestName(key, HOOK_NAMES)}`);

        const hook = parseHook(config, entry, name, index);
        hooks.push(hook);
        for (const typo of findToolTypos(hook.tools ?? [], BUILT_IN_TOOLS)) {
          report({ text: `${entry.at("tools").location} ${typo}`, required: false });
        }
      } catch (error) {
        report({ text: messageOf(error), required: Boolean(entry.at("required").value) });
      }
    }
  }
  return hooks;
}

function isRubyHook(entry: ConfigEntry): boolean {
  return RUBY_FILE.test(String(entry.at("path").value ?? entry.value));
}

function parseHook(
  config: ConfigSource,
  entry: ConfigEntry,
  name: HookName,
  index: number,
): HookConfig {
  const argv = parseArgv(config, entry);

  const required = entry.at("required").asBoolean();
  if (required && !canDeny(name)) {
    throw entry.at("required").createError("applies only to the three before_ hooks.");
  }

  const tools = entry.at("tools").asNames();
  if (tools && !name.endsWith("_tool_call")) {
    throw entry.at("tools").createError("applies only to hooks on tool calls.");
  }

  const timeout = entry.at("timeout").asTimeout() ?? HOOK_TIMEOUT_SECONDS;
  const settings = entry.at("settings").value ?? {};
  return { name, rule: `hooks.${name}[${index}]`, argv, required, tools, timeout, settings };
}

function parseArgv(config: ConfigSource, entry: ConfigEntry): string[] {
  if (typeof entry.value === "string") return toShellArgv(entry);

  entry.asSection(ENTRY_KEYS);
  const command = entry.at("command");
  const path = entry.at("path");
  if (command.isSet === path.isSet) throw entry.createError("needs either command or path.");
  if (path.isSet) return [resolveHookPath(config, path.asText())];
  if (!Array.isArray(command.value)) return toShellArgv(command);

  const argv = command.asTexts();
  if (argv.length === 0) throw command.createError("is empty.");
  return argv;
}

function toShellArgv(line: ConfigEntry): string[] {
  return ["/bin/sh", "-c", line.asText()];
}

function resolveHookPath(config: ConfigSource, path: string): string {
  const { paths } = config;
  // The key counts only as guardrails spell it, since they must protect the same folder.
  const entry = new ConfigEntry(config, ["hooks", "hooks_dir"], config.latest().hooks.hooks_dir);
  const folder = entry.asOptionalText() ?? "hooks";
  return resolve(paths.config, fromHome(folder, paths), fromHome(path, paths));
}
