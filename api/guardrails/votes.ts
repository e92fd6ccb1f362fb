import { resolve } from "node:path";
import type { TimeLimit } from "../base/cpu-limit.ts";
import type { Access, Act } from "./act.ts";
import type { Rule } from "./rules/rule.ts";
import type { Scene } from "./scene.ts";
import { type Reading, readCommand, unreadable } from "./shell/read-command.ts";

export interface Vote {
  rule: Rule;
  act: Act;
  reason: string;
}

/** Far above what any real input takes. */
const READING_MS = 2000;
const WRITTEN_RULES_MS = 500;
/** A short command with no expansion, loop or pattern takes little time, and is spared the cost of a watchdog. */
const PLAIN_COMMAND = /^(?![\s\S]*\b(do|xargs|find)\b)[^$({[*?`]{0,500}$/;
/** Tools that read everything under a folder. */
const SEARCH_TOOLS = ["grep"];
const LISTING_TOOLS = ["glob"];
/** What a heredoc gives these programs is a message or the content of a file, not code. */
const TAKE_PROSE = ["git", "gh", "cat", "tee"];

function pathActs({ call, disk }: Scene): Act[] {
  const act = (given: string, access: Access): Act => {
    const real = disk.real(given.startsWith("/") ? given : `${call.dir}/${given}`);
    const depth = SEARCH_TOOLS.includes(call.tool) ? "all" : undefined;
    const touch = { access, path: resolve(call.dir, given), real, depth } as const;
    return { text: `${access} ${given}`, touches: [touch], readOnly: access !== "write" };
  };
  return [
    ...(call.effects.reads ?? []).map((path) =>
      act(path, LISTING_TOOLS.includes(call.tool) ? "list" : "read"),
    ),
    ...(call.effects.writes ?? []).map((path) => act(path, "write")),
  ];
}

function read(scene: Scene): Reading {
  // A reading that was cut short has left the links that it foresaw.
  scene.disk.forget();
  const { command } = scene.call.effects;
  const reading = command === undefined ? { acts: [], code: "" } : readCommand(command, scene);
  const acts = [...reading.acts, ...pathActs(scene)];
  return {
    ...reading,
    acts:
      acts.length > 0 ? acts : [{ text: command ?? scene.call.tool, touches: [], readOnly: false }],
  };
}

/** The texts that a pattern is tried on: the command as written, as it would run, and any code that it is fed. */
function spellings({ text, command }: Act): string[] {
  if (!command) return [];
  const { program, git, input } = command;
  const args = git ? [git.subcommand, ...git.args] : command.args;
  if (!TAKE_PROSE.includes(program))
    return [[program, ...args].join(" "), text, ...(input ? [input] : [])];
  if (!text.includes("<<")) return [[program, ...args].join(" "), text];
  return [
    [
      program,
      ...args.filter((_arg, at) => !/^(-a?m|--(message|body|notes))$/.test(args[at - 1] ?? "")),
    ].join(" "),
  ];
}

function actsMatching({ applies, pattern }: Rule, { acts, code }: Reading, scene: Scene): Act[] {
  if (!pattern) return acts.filter((act) => applies(act, scene));
  const matching = acts.filter((act) => spellings(act).some((text) => pattern.test(text)));
  // A pattern may span commands, as `curl.*\| *sh` does.
  const spans =
    matching.length === 0 && scene.call.effects.command !== undefined && pattern.test(code);
  return (spans ? acts : matching).filter((act) => applies(act, scene));
}

/** What a call would do, and which rules object to which part of it, in the rules' order. */
export function collectVotes(
  rules: Rule[],
  scene: Scene,
  limit: TimeLimit,
): { acts: Act[]; votes: Vote[] } {
  const { command } = scene.call.effects;
  const isOwn = ({ source }: Rule): boolean => source === "core" || source === "built-in";
  const written = rules.filter((rule) => !isOwn(rule));
  const matches = new Map<Rule, Act[]>();
  let reading: Reading = { acts: [], code: "" };
  const match = (rule: Rule): void => void matches.set(rule, actsMatching(rule, reading, scene));
  const matchOwn = (given: Reading): void => {
    reading = given;
    rules.filter(isOwn).forEach(match);
  };
  if (command === undefined || PLAIN_COMMAND.test(command)) matchOwn(read(scene));
  else if (!limit.run(READING_MS, () => matchOwn(read(scene))))
    matchOwn(unreadable(command, "it takes too long to read"));
  const { acts } = reading;
  if (written.length > 0) limit.run(WRITTEN_RULES_MS, () => written.forEach(match));

  const slow = written.find((rule) => !matches.has(rule));
  const votes = rules.flatMap((rule): Vote[] => {
    if (rule === slow) {
      // Neither this rule nor those after it were checked, and one of them may deny.
      const verdict = written.some((other) => !matches.has(other) && other.verdict === "deny")
        ? "deny"
        : "ask";
      const reason = `the pattern of rule ${rule.id} took too long on this call; make it simpler`;
      return acts.map((act) => ({ rule: { ...rule, verdict, scopes: ["once"] }, act, reason }));
    }
    const detail = (act: Act): string =>
      rule.id === "unclear-command" && act.unclear ? `: ${act.unclear}` : "";
    return (matches.get(rule) ?? []).map((act) => ({
      rule,
      act,
      reason: rule.reason + detail(act),
    }));
  });
  return { acts, votes };
}
