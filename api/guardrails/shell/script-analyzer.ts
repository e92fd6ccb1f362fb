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
import { type Action, createUnclearAction, UNKNOWN } from "../action.ts";
import type { CallContext } from "../call-context.ts";
import { analyzeProgram } from "./analyze-program.ts";
import { type Analyzer, Invocation } from "./invocation.ts";
import { analyzeRedirections } from "./redirections.ts";
import {
  createResult,
  type Field,
  getFinalState,
  mergeStates,
  type ShellResult,
  type ShellState,
  type Stream,
  UNKNOWN_VALUE,
  union,
  type Value,
  withVars,
} from "./state.ts";
import { WordExpander } from "./word-expander.ts";

type NodeOf<Type> = Extract<SyntaxNode, { type: Type }>;

export const MAX_CHARS = 1_000_000;
const MAX_STEPS = 20_000;
const MAX_DEPTH = 200;

/** Thrown when a command has more parts, or deeper ones, than the analysis takes. */
export class TooComplexError extends Error {}

/**
 * Goes through a script in the order in which it would run, and keeps track of its folder and
 * variables. Where the script branches, every branch is analyzed and their states are merged.
 */
export class ScriptAnalyzer implements Analyzer {
  readonly actions: Action[] = [];
  readonly globs = new Set<string>();
  readonly files = new Map<string, Value>();
  readonly earlyExits: ShellState[] = [];
  readonly analyzeProgram = analyzeProgram;
  readonly heredocs = new Set<string>();
  private readonly functions = new Map<string, SyntaxNode[]>();
  /** Functions that nothing has called yet, with the state in which they were defined. */
  private readonly uncalled = new Map<SyntaxNode, ShellState>();
  readonly words: WordExpander;
  private steps = 0;
  private depth = 0;

  constructor(readonly context: CallContext) {
    this.words = new WordExpander({
      env: context.options.env,
      home: context.options.paths.home,
      globs: this.globs,
      substitute: (script, state) => this.visitScript(script, "$(…)", state, UNKNOWN_VALUE).output,
    });
  }

  /** Adds the actions of a script to `actions`, and returns its result. */
  analyzeScript(source: string, state: ShellState, input?: Stream): ShellResult {
    return this.visitScript(parse(source), source, state, input);
  }

  /** A trap or another shell may call a function that the script itself never does. */
  analyzeUncalledFunctions(): void {
    for (const [body, state] of this.uncalled) {
      this.visit(body, { ...state, args: undefined }, UNKNOWN_VALUE);
    }
  }

  runNested<T>(work: () => T): T {
    if (++this.steps > MAX_STEPS) throw new TooComplexError("it has too many parts");
    if (++this.depth > MAX_DEPTH) throw new TooComplexError("it is nested too deeply");

    const result = work();
    this.depth--;
    return result;
  }

  private visitScript(
    script: ParsedScript | undefined,
    source: string,
    state: ShellState,
    input?: Stream,
  ): ShellResult {
    const problem = script ? script.errors?.[0]?.message : "it is nested too deeply";
    if (problem !== undefined) {
      this.actions.push(createUnclearAction(source, `it does not parse (${problem})`));
    }

    return this.visitList(script?.commands ?? [], state, input);
  }

  private visit(node: SyntaxNode, state: ShellState, input?: Stream): ShellResult {
    return this.runNested(() => {
      switch (node.type) {
        case "Command":
          return this.visitCommand(node, state, input);
        case "CompoundList":
          return this.visitList(node.commands, state, input);
        case "BraceGroup":
          return this.visit(node.body, state, input);
        case "Subshell":
        case "Coproc":
          return createResult(state, this.visit(node.body, state, input).output);
        case "AndOr":
          return this.visitAndOr(node, state, input);
        case "Pipeline":
          return this.visitPipeline(node, state, input);
        case "Redirected":
          return this.visitRedirected(node, state, input);
        case "If":
          return this.visitIf(node, state, input);
        case "Case":
          return this.visitCase(node, state, input);
        case "For":
        case "Select":
          return this.visitFor(node, state, input);
        case "ArithmeticFor":
          return this.visitArithmeticFor(node, state, input);
        case "While":
          return this.visitWhile(node, state, input);
        case "Function":
          return this.defineFunction(node.name.value, node.body, state);
        default:
          return createResult(state, this.words.visit(node, state));
      }
    });
  }

  private visitList(
    statements: readonly Statement[],
    start: ShellState,
    input?: Stream,
  ): ShellResult {
    let result = createResult(start);
    let producers: readonly string[] = [];

    for (const { command, background } of statements) {
      const state = getFinalState(result);
      result = this.visit(command, state, input);
      if (background) result = createResult(state, result.output);
      producers = union(producers, result.output.producers);
    }

    if (statements.length === 1) return result;
    return { ...result, output: { text: UNKNOWN, producers } };
  }

  private visitAndOr(
    { commands, operators }: AndOr,
    state: ShellState,
    input?: Stream,
  ): ShellResult {
    let result = createResult(state);

    for (const [index, command] of commands.entries()) {
      const operator = operators[index - 1];
      const next = this.visit(command, operator === "||" ? result.failed : result.ok, input);

      result = {
        ok: operator === "||" ? mergeStates(result.ok, next.ok) : next.ok,
        failed: operator === "&&" ? mergeStates(result.failed, next.failed) : next.failed,
        output: { text: UNKNOWN, producers: union(result.output.producers, next.output.producers) },
      };
    }
    return result;
  }

  private visitPipeline(
    { commands }: NodeOf<"Pipeline">,
    state: ShellState,
    input?: Stream,
  ): ShellResult {
    let result: ShellResult | undefined;
    for (const command of commands) result = this.visit(command, state, result?.output ?? input);

    // A lone command runs in this shell, but `!` may swap its success and failure.
    if (result && commands.length === 1) return createResult(getFinalState(result), result.output);

    // Each part of a real pipe runs in a shell of its own.
    return createResult(state, result?.output);
  }

  /** The redirections of a compound command make an action of their own. */
  private visitRedirected(
    node: NodeOf<"Redirected">,
    state: ShellState,
    piped?: Stream,
  ): ShellResult {
    const { uses, shown, input = piped } = analyzeRedirections(node.redirects, state, this);

    const invocation = new Invocation(this, [], state, undefined);
    invocation.action.text = shown.join(" ") || "<<";
    invocation.addFiles(uses);

    return this.visit(node.command, state, input);
  }

  private visitIf(node: If, start: ShellState, input?: Stream): ShellResult {
    const results: ShellResult[] = [];
    let state = start;

    for (const { clause, then } of [node, ...node.elif]) {
      const condition = this.visit(clause, state, input);
      results.push(this.visit(then, condition.ok, input));
      state = condition.failed;
    }

    results.push(node.else ? this.visit(node.else, state, input) : createResult(state));
    return mergeResults(results);
  }

  private visitCase(node: NodeOf<"Case">, state: ShellState, input?: Stream): ShellResult {
    const patterns = node.items.flatMap(({ pattern }) => pattern);
    for (const word of [node.word, ...patterns]) this.words.visit(word, state);

    const results = node.items.map(({ body }) => this.visit(body, state, input));
    return mergeResults([createResult(state), ...results]);
  }

  private visitWhile({ clause, body }: While, start: ShellState, input?: Stream): ShellResult {
    return analyzeLoop(start, (state) => {
      const condition = this.visit(clause, state, input);
      return this.visitBody(body, getFinalState(condition), input);
    });
  }

  private visitFor(node: For | Select, start: ShellState, input?: Stream): ShellResult {
    const values = node.wordlist?.flatMap((word) => this.words.expandToFields(word, start)) ?? [];
    const iterate = (state: ShellState, value: Value): ShellResult =>
      this.visitBody(node.body, withVars(state, [[node.name.value, value]]), input);

    let result = createResult(start);
    for (const value of values.slice(0, -1)) {
      result = mergeResults([result, iterate(result.ok, value)]);
    }

    // The last word may stand for many, as a pattern or a substitution does.
    const last = values.at(-1) ?? UNKNOWN_VALUE;
    return mergeResults([result, analyzeLoop(result.ok, (state) => iterate(state, last))]);
  }

  private visitArithmeticFor(
    node: NodeOf<"ArithmeticFor">,
    start: ShellState,
    input?: Stream,
  ): ShellResult {
    for (const expression of [node.initialize, node.test, node.update]) {
      if (!expression) continue;

      const { pos, end } = expression;
      this.words.visit({ type: "ArithmeticGroup", pos, end, expression }, start);
    }

    return analyzeLoop(start, (state) => this.visitBody(node.body, state, input));
  }

  /** The body of a loop or a function may be left early, in another state than that at its end. */
  private visitBody(body: SyntaxNode, state: ShellState, input?: Stream): ShellResult {
    const firstExit = this.earlyExits.length;
    const result = this.visit(body, state, input);

    const exits = this.earlyExits.slice(firstExit).map((exit) => createResult(exit));
    return mergeResults([result, ...exits]);
  }

  private visitCommand(node: Command, outer: ShellState, piped?: Stream): ShellResult {
    const fields = this.expandArguments(node, outer);
    const { uses, shown, input = piped } = analyzeRedirections(node.redirects, outer, this);

    const assignments = node.prefix.filter((item) => item.type === "Assignment");
    const hasProgram = fields.length > 0;
    let state = outer;
    for (const assignment of assignments) {
      const value = this.expandAssignment(assignment, state);
      state = withVars(state, [[assignment.name, value]], { exported: hasProgram });
    }

    const invocation = new Invocation(this, fields, state, input);
    const words = [...assignments.map(({ text }) => text), invocation.action.text, ...shown];
    invocation.action.text = words.filter(Boolean).join(" ");

    const redirected = invocation.addFiles(uses);
    for (const access of redirected) access.isRedirection = true;
    const result = this.analyzeCall(invocation, fields);
    for (const { operation, real } of redirected) {
      if (operation === "write") this.files.set(real, result.output);
    }
    if (state === outer || !hasProgram) return result;

    // An assignment before a program lasts only while that program runs.
    const restore = (after: ShellState): ShellState =>
      after === state ? outer : undoAssignments(assignments, after, outer);
    return { ...result, ok: restore(result.ok), failed: restore(result.failed) };
  }

  private expandArguments({ name, args }: Command, state: ShellState): Field[] {
    const words = name ? [name, ...args] : args;

    return words.flatMap((word): Field[] => {
      if (word.type === "Word") return this.words.expandToFields(word, state);

      const { text, producers } = this.expandAssignment(word, state);
      return [{ text: `${word.name}=${text}`, producers, raw: word.text }];
    });
  }

  private expandAssignment(assignment: Assignment, state: ShellState): Value {
    const { name, value, index, append } = assignment;
    if (value.type === "ArrayValue" || index) return this.words.visit(assignment, state);

    const added = this.words.expandToValue(value, state);
    if (!append) return added;

    const before = this.words.getVariable(name, state) ?? UNKNOWN_VALUE;
    return {
      text: before.text.length > MAX_CHARS ? UNKNOWN : before.text + added.text,
      producers: union(before.producers, added.producers),
    };
  }

  private defineFunction(name: string, body: SyntaxNode, state: ShellState): ShellResult {
    this.functions.set(name, union(this.functions.get(name) ?? [], [body]));
    this.uncalled.set(body, state);
    return createResult(state);
  }

  /** A definition may not have run, so a name counts both as the function and as the program. */
  private analyzeCall(invocation: Invocation, fields: Field[]): ShellResult {
    const { name, state, input } = invocation;
    const asProgram = analyzeProgram(invocation);

    const bodies = this.functions.get(name.text);
    if (!bodies) return asProgram;

    const asFunctions = bodies.map((body) => {
      this.uncalled.delete(body);
      const result = this.visitBody(body, { ...state, args: fields }, input);
      const after = { ...getFinalState(result), args: state.args, exited: false };
      return createResult(after, result.output);
    });
    return mergeResults([asProgram, ...asFunctions]);
  }
}

/** Returns what holds whichever of several branches the script took. */
function mergeResults(results: ShellResult[]): ShellResult {
  const state = results.map(getFinalState).reduce(mergeStates);
  const producers = union(results.flatMap(({ output }) => output.producers));
  return createResult(state, { text: UNKNOWN, producers });
}

/**
 * Analyzes one iteration, and a second if the first changed the state. If the folder is still
 * changing after that, a third starts from an unknown one.
 */
function analyzeLoop(state: ShellState, iterate: (state: ShellState) => ShellResult): ShellResult {
  const first = mergeResults([createResult(state), iterate(state)]);
  if (first.ok === state) return first;

  const second = mergeResults([first, iterate(first.ok)]);
  if (second.ok.dirs.length === first.ok.dirs.length) return second;

  return mergeResults([second, iterate({ ...second.ok, dirs: [UNKNOWN] })]);
}

function undoAssignments(
  assignments: Assignment[],
  after: ShellState,
  before: ShellState,
): ShellState {
  const vars = new Map(after.vars);

  for (const { name } of assignments) {
    const value = before.vars.get(name);
    if (value) vars.set(name, value);
    else vars.delete(name);
  }
  return { ...after, vars, exported: before.exported };
}
