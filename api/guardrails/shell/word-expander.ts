import {
  forEachChild,
  type ParameterExpansionPart,
  type ParsedScript,
  type SyntaxNode,
  type Word,
  type WordPart,
} from "unbash";
import type { Env } from "../../base/env.ts";
import { isKnown, UNKNOWN } from "../action.ts";
import { expandBraces } from "./braces.ts";
import {
  type Field,
  getOnlyDir,
  literal,
  type ShellState,
  type Stream,
  UNKNOWN_VALUE,
  union,
  type Value,
} from "./state.ts";

/**
 * Marks where the shell would split a word. Like UNKNOWN, it makes a command that holds it
 * unclear.
 */
export const SPLIT = "\u0001";
const MAX_ALTERNATIVES = 256;
const MAX_VALUE_CHARS = 1_000_000;
/** What `<(…)` stands for. */
export const PIPE_FILE = "/dev/fd/63";

/** What expansion needs from the analysis of the script around a word. */
export interface ExpansionContext {
  env: Env;
  home: string;
  /** Collects the arguments that the shell would match against file names. */
  globs: Set<string>;
  /** Analyzes a substitution, and returns what it prints. */
  substitute(script: ParsedScript | undefined, state: ShellState): Stream;
}

const NUMERIC_VARIABLE = /^([$?#!]|RANDOM|BASHPID|PPID)$/;
const UNPREDICTABLE_VARIABLE = /^(_|OLDPWD|REPLY|OPTARG|BASH\w*)$/;
const SECRET_VARIABLE = /KEY|TOKEN|SECRET|PASS/i;
const PATH_OR_PLAIN_WORD = /^(\/.*|[a-z+]{0,12})$/;

/** Expands words as the shell would, as far as that can be known without running anything. */
export class WordExpander {
  /** The variables that `${NAME:=…}` has assigned, whose value is from then on unknown. */
  private readonly assigned = new Set<string>();

  constructor(private readonly context: ExpansionContext) {}

  /** Returns the arguments that a word becomes. */
  expandToFields(word: Word, state: ShellState): Field[] {
    const { text: raw, value, pos, end } = word;
    const parts = word.parts ?? [{ type: "Literal", text: raw, value, pos, end }];

    let texts = [""];
    let producers: readonly string[] = [];
    let paths: string[] | undefined;
    let isGlob = false;
    for (const part of parts) {
      const expanded = this.expandPart(part, state, false);
      const choices =
        part.type === "BraceExpansion" ? expandBraces(expanded.text) : [expanded.text];

      texts = appendEach(texts, choices);
      producers = union(producers, expanded.producers);
      if (parts.length === 1) paths = expanded.paths;
      if (!/Quoted|Literal|Locale/.test(part.type) && /[*?[(]/.test(expanded.text)) isGlob = true;
    }

    if (/^(\w+=)?[~{]/.test(raw)) texts = texts.map((text) => this.expandTilde(text, state));

    // An empty word is dropped unless it is quoted. "$@" with no arguments is dropped even so.
    const keepsEmpty = /["']/.test(raw) && !/^"\$\{?@\}?"$/.test(raw);
    const fields = texts.flatMap((text) => text.split(SPLIT)).filter((text) => text || keepsEmpty);

    if (isGlob) for (const text of fields) this.context.globs.add(text);
    return fields.map((text) => ({ text, producers, raw, paths }));
  }

  /** Expands a word that is not split, as in an assignment. */
  expandToValue(word: Word, state: ShellState): Value {
    const value = word.parts ? this.expandQuoted(word.parts, state) : literal(word.value);
    const text = word.text.startsWith("~") ? this.expandTilde(value.text, state) : value.text;

    return { text: text.replaceAll(SPLIT, " "), producers: value.producers };
  }

  /** Expands the parts of a double-quoted string or a heredoc. */
  expandQuoted(parts: readonly WordPart[], state: ShellState): Value {
    const values = parts.map((part) => this.expandPart(part, state, true));
    const length = values.reduce((sum, { text }) => sum + text.length, 0);

    return {
      text: length > MAX_VALUE_CHARS ? UNKNOWN : values.map(({ text }) => text).join(""),
      producers: union(...values.map(({ producers }) => producers)),
    };
  }

  /** Analyzes the substitutions under a node whose own value does not matter or cannot be known. */
  visit(node: SyntaxNode, state: ShellState): Value {
    let producers: readonly string[] = [];

    forEachChild(node, (child) => {
      const value =
        child.type === "Script" ? this.context.substitute(child, state) : this.visit(child, state);
      producers = union(producers, value.producers);
    });
    return { text: UNKNOWN, producers };
  }

  /**
   * Returns a variable's value, or undefined when neither the script nor the environment sets it.
   */
  getVariable(name: string, state: ShellState): Value | undefined {
    if (/^([@*]|\d+)$/.test(name)) return getArguments(name, state);
    if (NUMERIC_VARIABLE.test(name)) return literal("1");
    if (this.assigned.has(name) || UNPREDICTABLE_VARIABLE.test(name)) return UNKNOWN_VALUE;

    const setByScript = state.vars.get(name);
    if (setByScript) return setByScript;
    if (name === "PWD") return literal(getOnlyDir(state.dirs));
    if (name === "HOME") return literal(this.context.home);

    const { env } = this.context;
    const text = Object.hasOwn(env, name) ? env[name] : undefined;
    if (text === undefined) return undefined;

    // Only paths and plain words are taken, so that no secret shows up in a judgement.
    const isHarmless = PATH_OR_PLAIN_WORD.test(text) && !SECRET_VARIABLE.test(name);
    return isHarmless ? literal(text) : UNKNOWN_VALUE;
  }

  private expandTilde(text: string, state: ShellState): string {
    const { env, home } = this.context;

    return text.replace(/(?<=^|^\w+=)~([\w.+-]*)(?=[/:]|$)/, (_match, user: string) => {
      if (user === "+") return this.getVariable("PWD", state)?.text ?? UNKNOWN;
      if (user === "") return this.getVariable("HOME", state)?.text ?? UNKNOWN;
      if (user === env.USER || home.endsWith(`/${user}`)) return home;
      return /^[a-z_]/i.test(user) ? `/home/${user}` : UNKNOWN;
    });
  }

  private expandPart(part: WordPart, state: ShellState, quoted: boolean): Stream {
    const split = (value: Value): Value => (quoted ? value : markSplits(value, state));

    switch (part.type) {
      case "Literal":
      case "SingleQuoted":
        return literal(part.value);

      case "AnsiCQuoted":
        // bash ends such a string at a NUL.
        return literal(part.value.split("\0", 1)[0] ?? "");

      case "DoubleQuoted":
      case "LocaleString":
        return this.expandQuoted(part.parts, state);

      case "Glob":
      case "ExtendedGlob":
        return { ...this.visit(part, state), text: part.text };

      case "BraceExpansion": {
        if (!part.parts) return literal(`{${part.text.slice(1, -1).replaceAll("\\", "")}}`);

        const inner = this.expandQuoted(part.parts, state);
        return { ...inner, text: `{${inner.text}}` };
      }

      case "ArithmeticExpansion":
        return { ...this.visit(part, state), text: "1" };

      case "ProcessSubstitution":
        return { ...this.context.substitute(part.script, state), text: PIPE_FILE };

      case "CommandExpansion": {
        const { text, producers, paths } = this.context.substitute(part.script, state);
        return { ...split({ text: text.trimEnd(), producers }), paths };
      }

      case "SimpleExpansion":
        return split(this.getVariable(part.text.slice(1), state) ?? UNKNOWN_VALUE);

      case "ParameterExpansion":
        return split(this.expandParameter(part, state));
    }
  }

  /** Of all that `${…}` can do, only a plain name and a default value are worked out. */
  private expandParameter(part: ParameterExpansionPart, state: ShellState): Value {
    const { parameter, operation, index, prefix } = part;
    const value = this.getVariable(parameter, state);

    const isPlain = !index && !prefix;
    if (isPlain && !operation) return value ?? UNKNOWN_VALUE;

    if (!isPlain || operation?.type !== "Default" || operation.operator.endsWith("+")) {
      const producers = union(this.visit(part, state).producers, value?.producers ?? []);
      return { text: prefix === "#" ? "1" : UNKNOWN, producers };
    }

    const { operator, operand } = operation;
    const fallback = this.expandToValue(operand, state);
    const isMissing = !value || (value.text === "" && operator.startsWith(":"));
    if (isMissing) {
      if (operator.endsWith("=")) this.assigned.add(parameter);
      return operator.endsWith("?") ? UNKNOWN_VALUE : fallback;
    }

    if (isKnown(value.text)) return value;
    return { ...value, producers: union(value.producers, fallback.producers) };
  }
}

function appendEach(texts: string[], choices: string[]): string[] {
  const endings = texts.length * choices.length <= MAX_ALTERNATIVES ? choices : [UNKNOWN];
  return texts.flatMap((text) => endings.map((ending) => text + ending));
}

/** Returns the value of `$1` and its kin, or of `$@` or `$*`. */
function getArguments(name: string, state: ShellState): Value {
  if (!state.args) return UNKNOWN_VALUE;
  if (name !== "@" && name !== "*") return state.args[Number(name)] ?? literal("");

  const args = state.args.slice(1);
  return {
    text: args.map(({ text }) => text).join(SPLIT),
    producers: union(...args.map(({ producers }) => producers)),
  };
}

function markSplits(value: Value, state: ShellState): Value {
  if (state.vars.has("IFS")) return { ...value, text: UNKNOWN };
  return { ...value, text: value.text.replace(/[ \t\n]+/g, SPLIT) };
}
