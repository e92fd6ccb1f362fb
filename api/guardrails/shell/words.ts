import type { ParameterExpansionPart, ParsedScript, SyntaxNode, Word, WordPart } from "unbash";
import { forEachChild } from "unbash";
import type { Env } from "../../base/env.ts";
import { isKnown, UNKNOWN } from "../act.ts";
import { expandBraces } from "./braces.ts";
import {
  type Field,
  type ShellState,
  type Stream,
  UNKNOWN_VALUE,
  union,
  type Value,
} from "./state.ts";

/** Marks, inside a word being built, where the shell would split it. Like UNKNOWN, it is refused in a command. */
export const SPLIT = "\u0001";
const MAX_ALTERNATIVES = 256;
const MAX_VALUE_CHARS = 1_000_000;
/** What `<(…)` stands for. */
export const PIPE_FILE = "/dev/fd/63";

export interface Surroundings {
  env: Env;
  home: string;
  /** Collects the arguments that the shell would match against file names. */
  globs: Set<string>;
  /** Collects the variables that an expansion assigns, whose value is from then on unknown. */
  unsettled: Set<string>;
  /** Judges a substitution, and returns what it prints. */
  substitute(script: ParsedScript | undefined, state: ShellState): Stream;
}

const literal = (text: string): Value => ({ text, from: [] });

/** Expands words as the shell would, as far as that can be known without running anything. */
export class Words {
  constructor(private readonly around: Surroundings) {}

  /** The arguments that a word becomes. */
  fields(word: Word, state: ShellState): Field[] {
    const { text: raw, value, pos, end } = word;
    const parts = word.parts ?? [{ type: "Literal", text: raw, value, pos, end }];
    let texts = [""];
    let from: readonly string[] = [];
    let glob = false;
    let paths: string[] | undefined;
    for (const part of parts) {
      const value = this.part(part, state, false);
      const choices = part.type === "BraceExpansion" ? expandBraces(value.text) : [value.text];
      const fits = texts.length * choices.length <= MAX_ALTERNATIVES;
      texts = texts.flatMap((text) => (fits ? choices : [UNKNOWN]).map((choice) => text + choice));
      from = union(from, value.from);
      if (parts.length === 1) paths = value.paths;
      glob ||= !/Quoted|Literal|Locale/.test(part.type) && /[*?[(]/.test(value.text);
    }
    const keepsEmpty = /["']/.test(word.text) && !/^"\$\{?@\}?"$/.test(word.text);
    return texts
      .flatMap((text) => (/^(\w+=)?[~{]/.test(raw) ? this.tilde(text, state) : text).split(SPLIT))
      .filter((text) => text !== "" || keepsEmpty)
      .map((text) => {
        if (glob) this.around.globs.add(text);
        return { text, from, raw, paths };
      });
  }

  /** A word that is not split, as in an assignment. */
  value(word: Word, state: ShellState): Value {
    const { text, from } = word.parts ? this.joined(word.parts, state) : literal(word.value);
    return {
      text: (word.text.startsWith("~") ? this.tilde(text, state) : text).replaceAll(SPLIT, " "),
      from,
    };
  }

  joined(parts: readonly WordPart[], state: ShellState, quoted = true): Value {
    const values = parts.map((part) => this.part(part, state, quoted));
    const length = values.reduce((sum, { text }) => sum + text.length, 0);
    return {
      text: length > MAX_VALUE_CHARS ? UNKNOWN : values.map(({ text }) => text).join(""),
      from: union(...values.map(({ from }) => from)),
    };
  }

  /** Judges the substitutions under a node whose own value does not matter or cannot be known. */
  visit(node: SyntaxNode, state: ShellState): Value {
    let from: readonly string[] = [];
    forEachChild(node, (child) => {
      const value =
        child.type === "Script" ? this.around.substitute(child, state) : this.visit(child, state);
      from = union(from, value.from);
    });
    return { text: UNKNOWN, from };
  }

  /** Undefined when neither the script nor the environment sets it. */
  variable(name: string, state: ShellState): Value | undefined {
    if (name === "@" || name === "*") {
      const args = state.args?.slice(1);
      if (!args) return UNKNOWN_VALUE;
      return {
        text: args.map(({ text }) => text).join(SPLIT),
        from: union(...args.map(({ from }) => from)),
      };
    }
    if (/^\d+$/.test(name))
      return state.args ? (state.args[Number(name)] ?? literal("")) : UNKNOWN_VALUE;
    if (/^([$?#!]|RANDOM|BASHPID|PPID)$/.test(name)) return literal("1");
    if (this.around.unsettled.has(name) || /^(_|OLDPWD|REPLY|OPTARG|BASH\w*)$/.test(name))
      return UNKNOWN_VALUE;
    const own = state.vars.get(name);
    if (own) return own;
    if (name === "PWD")
      return literal(state.dirs.length === 1 ? (state.dirs[0] ?? UNKNOWN) : UNKNOWN);
    if (name === "HOME") return literal(this.around.home);
    const text = Object.hasOwn(this.around.env, name) ? this.around.env[name] : undefined;
    // Only paths and plain words are taken, so that no secret of the environment shows up in a judgement.
    if (text === undefined) return undefined;
    return /^(\/.*|[a-z+]{0,12})$/.test(text) && !/KEY|TOKEN|SECRET|PASS/i.test(name)
      ? literal(text)
      : UNKNOWN_VALUE;
  }

  private tilde(text: string, state: ShellState): string {
    return text.replace(/(?<=^|^\w+=)~([\w.+-]*)(?=[/:]|$)/, (_all, user: string) => {
      if (user === "+") return this.variable("PWD", state)?.text ?? UNKNOWN;
      if (user === "") return this.variable("HOME", state)?.text ?? UNKNOWN;
      if (user === this.around.env.USER || this.around.home.endsWith(`/${user}`))
        return this.around.home;
      return /^[a-z_]/i.test(user) ? `/home/${user}` : UNKNOWN;
    });
  }

  private part(part: WordPart, state: ShellState, quoted: boolean): Stream {
    switch (part.type) {
      case "Literal":
      case "SingleQuoted":
        return literal(part.value);
      case "AnsiCQuoted":
        return literal(part.value.split(UNKNOWN, 1)[0] ?? "");
      case "DoubleQuoted":
      case "LocaleString":
        return this.joined(part.parts, state);
      case "Glob":
      case "ExtendedGlob":
        return { ...this.visit(part, state), text: part.text };
      case "BraceExpansion": {
        const inner = part.parts
          ? this.joined(part.parts, state)
          : literal(part.text.slice(1, -1).replaceAll("\\", ""));
        return { ...inner, text: `{${inner.text}}` };
      }
      case "ArithmeticExpansion":
        return { ...this.visit(part, state), text: "1" };
      case "ProcessSubstitution":
        return { ...this.around.substitute(part.script, state), text: PIPE_FILE };
      case "CommandExpansion": {
        const { text, from, paths } = this.around.substitute(part.script, state);
        return { ...this.split({ text: text.trimEnd(), from }, state, quoted), paths };
      }
      case "SimpleExpansion":
        return this.split(this.variable(part.text.slice(1), state) ?? UNKNOWN_VALUE, state, quoted);
      case "ParameterExpansion":
        return this.split(this.parameter(part, state), state, quoted);
    }
  }

  private split(value: Value, state: ShellState, quoted: boolean): Value {
    if (quoted) return value;
    return {
      ...value,
      text: state.vars.has("IFS") ? UNKNOWN : value.text.replace(/[ \t\n]+/g, SPLIT),
    };
  }

  private parameter(part: ParameterExpansionPart, state: ShellState): Value {
    const { parameter, operation, index, prefix } = part;
    const value = this.variable(parameter, state);
    const plain = !index && !prefix;
    if (plain && !operation) return value ?? UNKNOWN_VALUE;
    if (plain && operation?.type === "Default" && !operation.operator.endsWith("+")) {
      const fallback = this.value(operation.operand, state);
      const missing = !value || (value.text === "" && operation.operator.startsWith(":"));
      if (!missing)
        return isKnown(value.text) ? value : { ...value, from: union(value.from, fallback.from) };
      if (operation.operator.endsWith("=")) this.around.unsettled.add(parameter);
      return operation.operator.endsWith("?") ? UNKNOWN_VALUE : fallback;
    }
    return {
      text: prefix === "#" ? "1" : UNKNOWN,
      from: union(this.visit(part, state).from, value?.from ?? []),
    };
  }
}
