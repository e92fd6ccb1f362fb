import { basename } from "node:path";
import { type Act, isKnown, type SimpleCommand, type Touch, UNKNOWN } from "../act.ts";
import type { Scene } from "../scene.ts";
import type { FileUse } from "./file-uses.ts";
import {
  type Field,
  type Outcome,
  type ShellState,
  type Stream,
  unchanged,
  union,
  type Value,
} from "./state.ts";
import { touchesOf } from "./touches.ts";

/** What following a program needs from the walk through the script around it. */
export interface Walk {
  scene: Scene;
  acts: Act[];
  globs: Set<string>;
  /** What earlier parts of the command wrote, by resolved path. */
  files: Map<string, Value>;
  /** The states in which `break`, `continue` and `return` left off. */
  escapes: ShellState[];
  script(source: string, state: ShellState, input?: Stream): Outcome;
  follow(call: Invocation): Outcome;
  /** Runs `work` one level deeper, within the walk's limits. */
  nested<T>(work: () => T): T;
  variable(name: string, state: ShellState): Value | undefined;
}

export function joined(fields: Field[]): Value {
  return {
    text: fields.map(({ text }) => text).join(" "),
    from: union(fields.flatMap(({ from }) => from)),
  };
}

/** One simple command, and the act in which its doings are recorded. */
export class Invocation {
  readonly act: Act;
  readonly command: SimpleCommand;
  readonly name: Field;
  readonly args: Field[];

  constructor(
    readonly walk: Walk,
    fields: Field[],
    readonly state: ShellState,
    readonly input: Stream | undefined,
  ) {
    [this.name = { text: "", raw: "", from: [] }, ...this.args] = fields;
    this.command = {
      program: basename(this.name.text)
        .toLowerCase()
        .replace(/(?<=\w)@[\w.^~-]+$/, ""),
      args: this.args.map(({ text }) => text),
      dirs: this.resolved(state.dirs),
      changedEnv: union(
        state.exported,
        [...state.vars.keys()].filter(
          (name) => name === "HOME" || Object.hasOwn(walk.scene.options.env, name),
        ),
      ),
      input: input?.text,
      piped: input !== undefined,
      runsOutputOf: [],
    };
    const words = fields.filter(({ raw }, at) => raw !== fields[at - 1]?.raw).map(({ raw }) => raw);
    this.act = { text: words.join(" "), touches: [], readOnly: true, command: this.command };
    walk.acts.push(this.act);
  }

  touch(uses: FileUse[], dirs = this.state.dirs): Touch[] {
    const touches = touchesOf(uses, dirs, this.walk.scene.disk, this.walk.globs);
    this.act.touches = this.act.touches.concat(touches);
    if (
      uses.some(
        ({ access, name }) => access === "use" || (access === "write" && !name.startsWith("/dev/")),
      )
    ) {
      this.act.readOnly = false;
    }
    return touches;
  }

  resolved(dirs: readonly string[]): string[] {
    return dirs.map((dir) => (isKnown(dir) ? this.walk.scene.disk.real(dir) : UNKNOWN));
  }

  unclear(why: string, from: readonly string[] = []): void {
    this.act.unclear ??= why;
    this.act.readOnly = false;
    this.command.runsOutputOf.push(...from);
  }

  /** Judges text that a shell would run. What is known of it is judged even when some of it is not. */
  run({ text, from }: Value, state: ShellState, input = this.input): Outcome {
    if (!isKnown(text)) this.unclear("it runs text that is only known when it runs", from);
    if (text === UNKNOWN) return unchanged(state);
    return this.walk.script(text.replaceAll(UNKNOWN, "$_"), state, input);
  }

  start(fields: Field[], state = this.state, input = this.input): Outcome {
    return this.walk.follow(new Invocation(this.walk, fields, state, input));
  }
}
