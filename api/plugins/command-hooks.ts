import { resolve } from "node:path";
import { messageOf } from "../contract/refusal.ts";
import type { LiveSession } from "../engine/feature.ts";
import type { Mapping } from "../memory/bundles/records.ts";
import { checkObject, checkText } from "./checks.ts";
import { ConfigEntry, didYouMean, spelledAs } from "./config-entry.ts";
import { canDeny, HOOK_NAMES, HOOK_SECONDS, RESULT_KEYS, type RegisteredHook } from "./hooks.ts";
import { matcherOf } from "./name-patterns.ts";
import type { Context, HookName } from "./plugin.ts";
import type { Problem } from "./plugin-sources.ts";
import { exitInWords, startTethered } from "./tethered-process.ts";

const OUTPUT_CHARACTERS = 1_000_000;
const DENYING_EXIT = 2;

interface Ran {
  status: number | string;
  stdout: string;
  stderr: string;
}

async function runCommand(argv: string[], input: object, session: LiveSession, signal: AbortSignal): Promise<Ran> {
  const child = startTethered(argv, session.state.dir, session.commandEnv());
  let stdout = "";
  try {
    const status = await new Promise<number | string>((resolve, reject) => {
      signal.addEventListener("abort", () => reject(signal.reason));
      child.stdout.setEncoding("utf8").on("data", (text: string) => {
        if (stdout.length > OUTPUT_CHARACTERS) return;
        stdout += text;
        if (stdout.length > OUTPUT_CHARACTERS) reject(new Error(`It printed over ${OUTPUT_CHARACTERS} characters.`));
      });
      child.stdin.end(`${JSON.stringify(input)}\n`);
      void child.exited.then(resolve);
    });
    return { status, stdout: stdout.trim(), stderr: child.stderr() };
  } finally {
    await child.stop();
  }
}

/** Does what a command's output asks of the context, and returns the rest as the hook's result. */
function act(name: HookName, { status, stdout, stderr }: Ran, context: Context): Mapping | undefined {
  if (status === DENYING_EXIT && canDeny(name)) return { deny: stderr || "The hook gave no reason." };
  if (status !== 0) throw new Error(`It ${exitInWords(status, stderr)}`);
  // Where a hook can deny, stray text might hide a denial. Elsewhere it is only a program's chatter.
  if (!stdout || (!canDeny(name) && !stdout.startsWith("{"))) return undefined;
  let output: unknown;
  try {
    output = JSON.parse(stdout);
  } catch (error) {
    throw new Error(`It must print one JSON object or nothing; send other text to stderr. ${messageOf(error)}`);
  }
  const keys = [...(RESULT_KEYS[name] ?? []), "notify", "steer", "stop_turn"];
  const { notify, steer, stop_turn, ...result } = checkObject("Its output", output, keys);
  if (notify) context.notify(checkText("notify", notify));
  if (steer) context.steer(checkText("steer", steer));
  if (stop_turn) context.stopTurn(checkText("stop_turn", stop_turn));
  return result;
}

function argvOf(entry: ConfigEntry, folder: () => string, home: string): string[] {
  if (typeof entry.value === "string") return ["/bin/sh", "-c", entry.text()];
  entry.section(["command", "path", "tools", "required", "timeout", "settings"]);
  const [command, path] = [entry.at("command"), entry.at("path")];
  if (command.isSet === path.isSet) throw entry.mistake("needs either command or path.");
  if (path.isSet)
    return [
      resolve(
        folder(),
        path.text().replace(/^~(?=\/)/, () => home),
      ),
    ];
  const argv = Array.isArray(command.value) ? (command.texts() ?? []) : ["/bin/sh", "-c", command.text()];
  if (argv.length === 0) throw command.mistake("is empty.");
  return argv;
}

function hookOf(
  session: LiveSession,
  name: HookName,
  entry: ConfigEntry,
  argv: string[],
  index: number,
): RegisteredHook {
  const required = entry.at("required").flag();
  if (required && !canDeny(name)) throw entry.at("required").mistake("applies only to the three before_ hooks.");
  const tools = entry.at("tools").texts();
  if (tools && !name.endsWith("_tool_call")) throw entry.at("tools").mistake("applies only to hooks on tool calls.");
  const applies = matcherOf(tools);
  const settings = entry.at("settings").value ?? {};
  return {
    name,
    plugin: "hooks",
    rule: `hooks.${name}[${index}]`,
    required,
    timeout: entry.at("timeout").seconds() ?? HOOK_SECONDS,
    async run(event, context) {
      if ("call" in event && !applies(event.call.name)) return undefined;
      const { sessionId: session_id, dir, model, usage, signal } = context;
      const input = { hook: name, session_id, dir, model, usage, settings, ...event };
      return act(name, await runCommand(argv, input, session, signal), context);
    },
  };
}

/** The commands under `hooks` in config.yml. */
export function commandHooks(session: LiveSession, report: (problem: Problem) => void): RegisteredHook[] {
  const { paths } = session.config;
  const root = new ConfigEntry(session.config, ["hooks"], session.config.latest().hooks);
  // Only as guardrails spell the key, since they must protect the same folder.
  const dir = new ConfigEntry(session.config, ["hooks", "hooks_dir"], root.section().hooks_dir);
  const folder = (): string =>
    resolve(
      paths.config,
      (dir.optionalText() ?? "hooks").replace(/^~(?=\/)/, () => paths.home),
    );
  const hooks: RegisteredHook[] = [];
  for (const [key, list] of root.entries()) {
    for (const [index, entry] of key === "hooks_dir" ? [] : list.items().entries()) {
      if (/^\S+\.rb$/i.test(String(entry.at("path").value ?? entry.value))) {
        report({ text: `${entry.place} is a Ruby hook, which chi skips. Give a command instead.`, required: false });
        continue;
      }
      try {
        const name = spelledAs(key, HOOK_NAMES);
        if (!name) throw list.mistake(`is not a hook. ${didYouMean(key, HOOK_NAMES)}`);
        hooks.push(hookOf(session, name, entry, argvOf(entry, folder, paths.home), index));
      } catch (error) {
        report({ text: messageOf(error), required: Boolean(entry.at("required").value) });
      }
    }
  }
  return hooks;
}
