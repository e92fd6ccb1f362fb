import { basename } from "node:path";
import type { Env } from "../../base/env.ts";
import { type Action, type FileAccess, isKnown, type SimpleCommand, UNKNOWN } from "../action.ts";
import type { CallContext } from "../call-context.ts";
import type { Disk } from "../disk.ts";
import type { FileUse } from "./file-uses.ts";
import { resolveFiles } from "./resolve-files.ts";
import {
  createResult,
  type Field,
  type ShellResult,
  type ShellState,
  type Stream,
  union,
  type Value,
} from "./state.ts";
import type { WordExpander } from "./word-expander.ts";

/** What the analysis of one program needs from the analysis of the script around it. */
export interface Analyzer {
  context: CallContext;
  actions: Action[];
  /** The arguments that the shell would match against file names. */
  globs: Set<string>;
  /** What earlier parts of the command wrote, by resolved path. */
  files: Map<string, Value>;
  /** The states in which `break`, `continue` and `return` left off. */
  earlyExits: ShellState[];
  words: WordExpander;
  /** The bodies of the heredocs seen so far. */
  heredocs: Set<string>;

  analyzeScript(source: string, state: ShellState, input?: Stream): ShellResult;
  analyzeProgram(call: Invocation): ShellResult;
  /** Runs `work` one level deeper, within the limits on steps and depth. */
  runNested<T>(work: () => T): T;
}

export const DYNAMIC_CODE = "it runs text that is only known when it runs";

/** The `@1.2` of `npx tool@1.2`. */
const VERSION_SUFFIX = /(?<=\w)@[\w.^~-]+$/;

/** One simple command under analysis. Creating it adds its action to the analyzer's list. */
export class Invocation {
  readonly action: Action;
  readonly command: SimpleCommand;
  readonly name: Field;
  readonly args: Field[];
  readonly disk: Disk;

  constructor(
    readonly analyzer: Analyzer,
    fields: Field[],
    readonly state: ShellState,
    readonly input: Stream | undefined,
  ) {
    this.name = fields[0] ?? { text: "", raw: "", producers: [] };
    this.args = fields.slice(1);
    this.disk = analyzer.context.disk;

    this.command = {
      program: basename(this.name.text).toLowerCase().replace(VERSION_SUFFIX, ""),
      args: this.args.map(({ text }) => text),
      dirs: this.resolveDirs(state.dirs),
      changedEnv: getChangedEnv(state, analyzer.context.options.env),
      input: input?.text,
      piped: input !== undefined,
      runsOutputOf: [],
    };

    // A word that became several fields is shown once.
    const words = fields.filter(({ raw }, index) => raw !== fields[index - 1]?.raw);
    const text = words.map(({ raw }) => raw).join(" ");
    this.action = { text, accesses: [], readOnly: true, command: this.command };
    analyzer.actions.push(this.action);
  }

  /** Records files that the command uses, and returns them resolved. */
  addFiles(uses: FileUse[], dirs = this.state.dirs): FileAccess[] {
    const accesses = resolveFiles(uses, dirs, this.disk, this.analyzer.globs);
    this.action.accesses = this.action.accesses.concat(accesses);

    if (uses.some(mayChangeFile)) this.action.readOnly = false;
    return accesses;
  }

  resolveDirs(dirs: readonly string[]): string[] {
    return dirs.map((dir) => (isKnown(dir) ? this.disk.real(dir) : UNKNOWN));
  }

  /** Records that chi cannot tell what this runs, and whose output decides that. */
  markUnclear(reason: string, producers: readonly string[] = []): void {
    this.action.unclearReason ??= reason;
    this.action.readOnly = false;
    this.command.runsOutputOf.push(...producers);
  }

  /** Analyzes text that a shell would run. The known part is analyzed even if the rest is not. */
  analyzeCode({ text, producers }: Value, state: ShellState, input = this.input): ShellResult {
    if (!isKnown(text)) this.markUnclear(DYNAMIC_CODE, producers);
    if (text === UNKNOWN) return createResult(state);

    // `$_` always expands to UNKNOWN.
    return this.analyzer.analyzeScript(text.replaceAll(UNKNOWN, "$_"), state, input);
  }

  /** Analyzes a program that this one would start. */
  analyzeChild(fields: Field[], state = this.state, input = this.input): ShellResult {
    return this.analyzer.analyzeProgram(new Invocation(this.analyzer, fields, state, input));
  }
}

/** Setting a variable that the environment already has changes it with no `export`. */
function getChangedEnv(state: ShellState, env: Env): string[] {
  const names = [...state.vars.keys()];
  const overridden = names.filter((name) => name === "HOME" || Object.hasOwn(env, name));
  return union(state.exported, overridden);
}

function mayChangeFile({ operation, name }: FileUse): boolean {
  return operation === "use" || (operation === "write" && !name.startsWith("/dev/"));
}
