import { resolve } from "node:path";
import { messageOf } from "../../base/errors.ts";
import { fromHome } from "../../config/paths.ts";
import type { ConfigSource } from "../../config/source.ts";
import { toolSlips } from "../../guardrails/rules/tool-names.ts";
import { BUILT_IN_TOOLS } from "../../tools/built-in-tools.ts";
import { ConfigEntry, didYouMean, spelledAs } from "./config-entry.ts";
import { canDeny, HOOK_NAMES, HOOK_SECONDS } from "./hooks.ts";
import type { HookName } from "./plugin.ts";
import type { Problem } from "./plugin-sources.ts";

export interface HookEntry {
  name: HookName;
  /** Such as `hooks.before_turn[0]`. */
  rule: string;
  argv: string[];
  required: boolean;
  /** Undefined for all. */
  tools: string[] | undefined;
  timeout: number;
  settings: unknown;
}

function argvOf(entry: ConfigEntry, pathOf: (given: string) => string): string[] {
  if (typeof entry.value === "string") return ["/bin/sh", "-c", entry.text()];
  entry.section(["command", "path", "tools", "required", "timeout", "settings"]);
  const [command, path] = [entry.at("command"), entry.at("path")];
  if (command.isSet === path.isSet) throw entry.mistake("needs either command or path.");
  if (path.isSet) return [pathOf(path.text())];
  const argv = Array.isArray(command.value) ? command.texts() : ["/bin/sh", "-c", command.text()];
  if (argv.length === 0) throw command.mistake("is empty.");
  return argv;
}

function hookOf(name: HookName, index: number, entry: ConfigEntry, argv: string[]): HookEntry {
  const required = entry.at("required").flag();
  if (required && !canDeny(name))
    throw entry.at("required").mistake("applies only to the three before_ hooks.");
  const tools = entry.at("tools").names();
  if (tools && !name.endsWith("_tool_call"))
    throw entry.at("tools").mistake("applies only to hooks on tool calls.");
  const timeout = entry.at("timeout").seconds() ?? HOOK_SECONDS;
  const settings = entry.at("settings").value ?? {};
  return { name, rule: `hooks.${name}[${index}]`, argv, required, tools, timeout, settings };
}

/** The entries under `hooks` in config.yml. One with a mistake is reported and left out. */
export function readHooks(config: ConfigSource, report: (problem: Problem) => void): HookEntry[] {
  const { paths } = config;
  const root = new ConfigEntry(config, ["hooks"], config.latest().hooks);
  // Only as guardrails spell the key, since they must protect the same folder.
  const dir = new ConfigEntry(config, ["hooks", "hooks_dir"], root.section().hooks_dir);
  const pathOf = (given: string): string =>
    resolve(paths.config, fromHome(dir.optionalText() ?? "hooks", paths), fromHome(given, paths));
  const hooks: HookEntry[] = [];
  for (const [key, list] of root.entries()) {
    for (const [index, entry] of key === "hooks_dir" ? [] : list.items().entries()) {
      try {
        if (/^\S+\.rb$/i.test(String(entry.at("path").value ?? entry.value))) {
          const text = `${entry.place} is a Ruby hook, which chi skips. Give a command instead.`;
          report({ text, required: entry.at("required").flag() });
          continue;
        }
        const name = spelledAs(key, HOOK_NAMES);
        if (!name) throw list.mistake(`is not a hook. ${didYouMean(key, HOOK_NAMES)}`);
        const hook = hookOf(name, index, entry, argvOf(entry, pathOf));
        hooks.push(hook);
        for (const slip of toolSlips(hook.tools ?? [], BUILT_IN_TOOLS)) {
          report({ text: `${entry.at("tools").place} ${slip}`, required: false });
        }
      } catch (error) {
        report({ text: messageOf(error), required: Boolean(entry.at("required").value) });
      }
    }
  }
  return hooks;
}
