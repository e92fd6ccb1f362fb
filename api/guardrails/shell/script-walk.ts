import {
  type AndOr,
  type Assignment,
  type Command,
  type For,
  type If,
  type ParsedScript,
  parse,
  type Select,
  type Statement,
  type SyntaxNode,
  type While,
} from "unbash";
import { type Act, UNKNOWN } from "../act.ts";
import type { Scene } from "../scene.ts";
import { follow } from "./follow.ts";
import { Invocation, type Walk } from "./invocation.ts";
import { readRedirections } from "./redirections.ts";
import {
  either,
  type Field,
  merged,
  type Outcome,
  type ShellState,
  type Stream,
  UNKNOWN_VALUE,
  unchanged,
  union,
  type Value,
  withVars,
} from "./state.ts";
import { Words } from "./words.ts";

export const MAX_CHARS = 1_000_000;
const MAX_STEPS = 20_000;
const MAX_DEPTH = 200;

export class TooComplex extends Error {}

export function unclearAct(text: string, why: string): Act {
  return { text, touches: [], readOnly: false, unclear: why };
}

/** Goes through a script in the order in which it would run, keeping track of its folder and variables. */
export class ScriptWalk implements Walk {
  readonly acts: Act[] = [];
  readonly globs = new Set<string>();
  readonly files = new Map<string, Value>();
  readonly escapes: ShellState[] = [];
  readonly follow = follow;
  readonly heredocs = new Set<string>();
  private readonly functions = new Map<string, SyntaxNode[]>();
  /** Functions that nothing has called yet, with the state in which they were defined. */
  private readonly uncalled = new Map<SyntaxNode, ShellState>();
  readonly words: Words;
  private steps = 0;
  private depth = 0;

  constructor(readonly scene: Scene) {
    this.words = new Words({
      env: scene.options.env,
      home: scene.options.paths.home,
      globs: this.globs,
      unsettled: new Set(),
      substitute: (script, state) => this.parsed(script, "$(…)", state, UNKNOWN_VALUE).output,
    });
  }

  script(source: string, state: ShellState, input?: Stream): Outcome {
    return this.parsed(parse(source), source, state, input);
  }

  /** A trap or another shell may call a function that the script itself never does. */
  finish(): void {
    for (const [body, state] of this.uncalled)
      this.node(body, { ...state, args: undefined }, UNKNOWN_VALUE);
  }

  variable(name: string, state: ShellState): Value | undefined {
    return this.words.variable(name, state);
  }

  nested<T>(work: () => T): T {
    if (++this.steps > MAX_STEPS) throw new TooComplex("it has too many parts");
    if (++this.depth > MAX_DEPTH) throw new TooComplex("it is nested too deeply");
    const result = work();
    this.depth--;
    return result;
  }

  private parsed(
    script: ParsedScript | undefined,
    text: string,
    state: ShellState,
    input?: Stream,
  ): Outcome {
    const problem = script ? script.errors?.[0]?.message : "it is nested too deeply";
    if (problem !== undefined) this.acts.push(unclearAct(text, `it does not parse (${problem})`));
    return this.list(script?.commands ?? [], state, input);
  }

  private list(statements: readonly Statement[], start: ShellState, input?: Stream): Outcome {
    let outcome = unchanged(start);
    let from: readonly string[] = [];
    for (const { command, background } of statements) {
      const state = either(outcome);
      outcome = this.node(command, state, input);
      if (background) outcome = unchanged(state, outcome.output);
      from = union(from, outcome.output.from);
    }
    return statements.length === 1 ? outcome : { ...outcome, output: { text: UNKNOWN, from } };
  }

  private node(node: SyntaxNode, state: ShellState, input?: Stream): Outcome {
    return this.nested(() => {
      switch (node.type) {
        case "Command":
          return this.command(node, state, input);
        case "CompoundList":
          return this.list(node.commands, state, input);
        case "BraceGroup":
          return this.node(node.body, state, input);
        case "Subshell":
        case "Coproc":
          return unchanged(state, this.node(node.body, state, input).output);
        case "AndOr":
          return this.andOr(node, state, input);
        case "Pipeline": {
          let outcome: Outcome | undefined;
          for (const command of node.commands)
            outcome = this.node(command, state, outcome?.output ?? input);
          // `!` swaps success and failure, and each part of a real pipe runs in a shell of its own.
          return unchanged(
            outcome && node.commands.length === 1 ? either(outcome) : state,
            outcome?.output,
          );
        }
        case "Redirected": {
          const { uses, shown, input: fed = input } = readRedirections(node.redirects, state, this);
          const invocation = new Invocation(this, [], state, undefined);
          invocation.act.text = shown.join(" ") || "<<";
          invocation.touch(uses);
          return this.node(node.command, state, fed);
        }
        case "If":
          return this.branches(node, state, input);
        case "For":
        case "Select":
          return this.forLoop(node, state, input);
        case "While":
          return this.loop(state, (from) => this.whileRound(node, from, input));
        case "ArithmeticFor":
          for (const part of [node.initialize, node.test, node.update])
            if (part)
              this.words.visit(
                { type: "ArithmeticGroup", pos: part.pos, end: part.end, expression: part },
                state,
              );
          return this.loop(state, (from) => this.escapable(node.body, from, input));
        case "Case": {
          for (const word of [node.word, ...node.items.flatMap(({ pattern }) => pattern)])
            this.words.visit(word, state);
          return this.anyOf([
            unchanged(state),
            ...node.items.map(({ body }) => this.node(body, state, input)),
          ]);
        }
        case "Function":
          this.functions.set(
            node.name.value,
            union(this.functions.get(node.name.value) ?? [], [node.body]),
          );
          this.uncalled.set(node.body, state);
          return unchanged(state);
        default:
          return unchanged(state, this.words.visit(node, state));
      }
    });
  }

  private anyOf(outcomes: Outcome[]): Outcome {
    const from = union(outcomes.flatMap(({ output }) => output.from));
    return unchanged(outcomes.map(either).reduce(merged), { text: UNKNOWN, from });
  }

  /** A loop's round or a function's body may be left early, in another state than the one at its end. */
  private escapable(body: SyntaxNode, state: ShellState, input?: Stream): Outcome {
    const before = this.escapes.length;
    const outcome = this.node(body, state, input);
    return this.anyOf([outcome, ...this.escapes.slice(before).map((early) => unchanged(early))]);
  }

  private andOr({ commands, operators }: AndOr, state: ShellState, input?: Stream): Outcome {
    let outcome = unchanged(state);
    for (const [at, command] of commands.entries()) {
      const operator = operators[at - 1];
      const next = this.node(command, operator === "||" ? outcome.failed : outcome.ok, input);
      outcome = {
        ok: operator === "||" ? merged(outcome.ok, next.ok) : next.ok,
        failed: operator === "&&" ? merged(outcome.failed, next.failed) : next.failed,
        output: { text: UNKNOWN, from: union(outcome.output.from, next.output.from) },
      };
    }
    return outcome;
  }

  private branches(node: If, start: ShellState, input?: Stream): Outcome {
    let state = start;
    const taken = [node, ...node.elif].map(({ clause, then }) => {
      const tested = this.node(clause, state, input);
      state = tested.failed;
      return this.node(then, tested.ok, input);
    });
    return this.anyOf([
      ...taken,
      node.else ? this.node(node.else, state, input) : unchanged(state),
    ]);
  }

  private whileRound({ clause, body }: While, state: ShellState, input?: Stream): Outcome {
    return this.escapable(body, either(this.node(clause, state, input)), input);
  }

  /** Reads a round, and again if the first changed anything, with what it changed left open. */
  private loop(state: ShellState, round: (state: ShellState) => Outcome): Outcome {
    const first = this.anyOf([unchanged(state), round(state)]);
    if (first.ok === state) return first;
    const second = this.anyOf([first, round(first.ok)]);
    if (second.ok.dirs.length === first.ok.dirs.length) return second;
    return this.anyOf([second, round({ ...second.ok, dirs: [UNKNOWN] })]);
  }

  private forLoop(
    { name, wordlist, body }: For | Select,
    state: ShellState,
    input?: Stream,
  ): Outcome {
    const fields = wordlist?.flatMap((word) => this.words.fields(word, state));
    const round = (from: ShellState, value: Value): Outcome =>
      this.escapable(body, withVars(from, [[name.value, value]]), input);
    const values = fields?.length ? fields : [UNKNOWN_VALUE];
    let outcome = unchanged(state);
    for (const value of values.slice(0, -1))
      outcome = this.anyOf([outcome, round(outcome.ok, value)]);
    // The last word may stand for many, as a pattern or a substitution does.
    return this.anyOf([
      outcome,
      this.loop(outcome.ok, (from) => round(from, values.at(-1) ?? UNKNOWN_VALUE)),
    ]);
  }

  private assigned(assignment: Assignment, state: ShellState): Value {
    const { name, value, index, append } = assignment;
    if (value.type === "ArrayValue" || index) return this.words.visit(assignment, state);
    const own = this.words.value(value, state);
    const before = append
      ? (this.words.variable(name, state) ?? UNKNOWN_VALUE)
      : { text: "", from: [] };
    return {
      text: before.text.length > MAX_CHARS ? UNKNOWN : before.text + own.text,
      from: union(before.from, own.from),
    };
  }

  private command(node: Command, state: ShellState, piped?: Stream): Outcome {
    const fields = [...(node.name ? [node.name] : []), ...node.args].flatMap((arg): Field[] => {
      if (arg.type === "Word") return this.words.fields(arg, state);
      const { text, from } = this.assigned(arg, state);
      return [{ text: `${arg.name}=${text}`, from, raw: arg.text }];
    });
    const { uses, shown, input = piped } = readRedirections(node.redirects, state, this);
    const assignments = node.prefix.filter((item) => item.type === "Assignment");
    let own = state;
    for (const item of assignments) {
      own = withVars(own, [[item.name, this.assigned(item, own)]], { exported: fields.length > 0 });
    }

    const invocation = new Invocation(this, fields, own, input);
    invocation.act.text = [...assignments.map(({ text }) => text), invocation.act.text, ...shown]
      .filter(Boolean)
      .join(" ");
    const targets = invocation.touch(uses).filter(({ access }) => access === "write");
    const outcome = this.anyFunction(fields, own, input, follow(invocation));
    for (const { real } of targets) this.files.set(real, outcome.output);
    if (own === state || fields.length === 0) return outcome;

    const restored = (after: ShellState): ShellState => {
      const vars = new Map(after.vars);
      for (const { name } of assignments) {
        const before = state.vars.get(name);
        if (before) vars.set(name, before);
        else vars.delete(name);
      }
      return after === own ? state : { ...after, vars, exported: state.exported };
    };
    return { ...outcome, ok: restored(outcome.ok), failed: restored(outcome.failed) };
  }

  /** A definition may not have run, so a name is judged both as the function and as the program. */
  private anyFunction(
    fields: Field[],
    state: ShellState,
    input: Stream | undefined,
    asProgram: Outcome,
  ): Outcome {
    const bodies = this.functions.get(fields[0]?.text ?? "");
    if (!bodies) return asProgram;
    const outcomes = bodies.map((body) => {
      this.uncalled.delete(body);
      const outcome = this.escapable(body, { ...state, args: fields }, input);
      return unchanged({ ...either(outcome), args: state.args, ended: false }, outcome.output);
    });
    return this.anyOf([asProgram, ...outcomes]);
  }
}
