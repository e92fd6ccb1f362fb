import { messageOf } from "../../base/errors.ts";
import { isObject } from "../../base/json.ts";
import {
  accessesChiFiles,
  changesGitOutside,
  removesMemory,
  removesOutsideTemp,
  writesOverlay,
  writesPromptMemory,
} from "./conditions.ts";
import { createPathPredicate } from "./path-predicate.ts";
import { compileRubyRegex } from "./ruby-regex.ts";
import { ALL_SCOPES, anyOf, type LoadedRules, type Predicate, type Rule } from "./rule.ts";
import { splitNames, toolMatcher } from "./tool-names.ts";

type Fields = Record<string, unknown>;

/** What is wrong with a rule, and in which field. */
class FieldError extends Error {
  constructor(
    readonly field: string | undefined,
    text: string,
  ) {
    super(text);
  }
}

/** The matchers whose value is one of a few words. */
const KEYWORDS: Readonly<Record<string, Readonly<Record<string, Predicate>>>> = {
  git: { outside_repo: changesGitOutside },
  touches: { chi_dirs: accessesChiFiles },
  rm: { outside_tmp: removesOutsideTemp },
  memory: { remove: removesMemory, overlay: writesOverlay, prompt: writesPromptMemory },
};
const VERDICTS = ["allow", "ask", "deny"] as const;
const MATCHERS = ["tool", "command", "path", ...Object.keys(KEYWORDS)];
const FIELDS = [
  "id",
  "verdict",
  "reason",
  "scopes",
  "modes",
  "models",
  "skip_read_only",
  ...MATCHERS,
];

function readString(fields: Fields, field: string): string | undefined {
  const value = fields[field];
  if (value === undefined) return undefined;
  if (typeof value === "number" || isNonEmptyString(value)) return String(value);

  throw new FieldError(field, `${field} must be text`);
}

function readStrings(fields: Fields, field: string): string[] | undefined {
  if (fields[field] === undefined) return undefined;

  const values = [fields[field]].flat();
  if (values.length > 0 && values.every(isNonEmptyString)) return values;

  throw new FieldError(field, `${field} must be text or a list of texts`);
}

function isNonEmptyString(value: unknown): value is string {
  return typeof value === "string" && value !== "";
}

/** Reads a list that may also be written as `a, b`. */
function readNames(fields: Fields, field: string): string[] | undefined {
  return readStrings(fields, field)?.flatMap(splitNames);
}

function readChoices<T extends string>(
  fields: Fields,
  field: string,
  allowed: readonly T[],
): T[] | undefined {
  return readNames(fields, field)?.map((value) => {
    const choice = allowed.find((word) => word === value.toLowerCase());
    if (choice) return choice;

    const expected = allowed.join(" or ");
    throw new FieldError(field, `${field} must be ${expected}, not ${JSON.stringify(value)}`);
  });
}

function compilePattern<T>(field: string, compile: () => T): T {
  try {
    return compile();
  } catch (error) {
    throw new FieldError(field, `${field} is not a valid pattern (${messageOf(error)})`);
  }
}

function createToolPredicate(tools: readonly string[]): Predicate {
  const invalid = tools.find((name) => /[^!-~]|\.$|^$/.test(name));
  if (invalid !== undefined) {
    const problem = `no tool can be named ${JSON.stringify(invalid)}`;
    throw new FieldError("tool", `${problem}; give a name, a glob or a list`);
  }

  const isMatch = compilePattern("tool", () => toolMatcher(tools));
  return (_action, { call }) => isMatch(call.tool, call.effects.command !== undefined);
}

function parsePath(fields: Fields): Predicate | undefined {
  const globs = readStrings(fields, "path");
  if (!globs) return undefined;

  return anyOf(globs.map((glob) => compilePattern("path", () => createPathPredicate(glob))));
}

/** Returns the conditions that must all hold for a rule to match, apart from its `command`. */
function parsePredicates(
  fields: Fields,
  { tools, matchesPath }: Pick<Rule, "tools" | "matchesPath">,
): Predicate[] {
  const skipsReadOnly = fields.skip_read_only ?? false;
  if (typeof skipsReadOnly !== "boolean") {
    throw new FieldError("skip_read_only", "skip_read_only must be true or false");
  }

  const predicates: Predicate[] = [];
  if (tools) predicates.push(createToolPredicate(tools));
  if (skipsReadOnly) predicates.push((action) => !action.readOnly);
  if (matchesPath) predicates.push(matchesPath);

  for (const [field, byWord] of Object.entries(KEYWORDS)) {
    const words = readChoices(fields, field, Object.keys(byWord));
    if (words) predicates.push(anyOf(words.map((word) => byWord[word])));
  }
  return predicates;
}

function parseRule(fields: unknown, source: string): Rule {
  if (!isObject(fields)) {
    throw new FieldError(undefined, "a rule must be a map with an id, a verdict and a matcher");
  }

  const unknown = Object.keys(fields).find((field) => !FIELDS.includes(field));
  if (unknown !== undefined) {
    throw new FieldError(unknown, `${unknown} is not a field of a rule (${FIELDS.join(", ")})`);
  }

  const id = readString(fields, "id");
  if (!id) throw new FieldError(undefined, "it needs an id");

  const [verdict, second] = readChoices(fields, "verdict", VERDICTS) ?? [];
  if (!verdict || second)
    throw new FieldError(undefined, "it needs one verdict, allow, ask or deny");

  if (MATCHERS.every((field) => fields[field] === undefined)) {
    throw new FieldError(undefined, `it needs at least one of ${MATCHERS.join(", ")}`);
  }

  const command = readString(fields, "command");
  const tools = readNames(fields, "tool");
  const matchesPath = parsePath(fields);
  const predicates = parsePredicates(fields, { tools, matchesPath });
  return {
    id,
    source,
    verdict,
    reason: readString(fields, "reason") ?? `the rule ${id} matches`,
    scopes: readChoices(fields, "scopes", ALL_SCOPES) ?? ALL_SCOPES,
    modes: readChoices(fields, "modes", ["auto", "strict"]),
    tools,
    matchesPath,
    models: readNames(fields, "models")?.flatMap((list) =>
      list.split("|").map((glob) => glob.trim()),
    ),
    pattern: command ? compilePattern("command", () => compileRubyRegex(command)) : undefined,
    applies: (action, context) => predicates.every((holds) => holds(action, context)),
  };
}

/** Where a list of rules was read. */
export interface RuleFile {
  source: string;
  file: string;
  /** The line of an entry of the list, or of one of its fields. */
  lineOf(path: (string | number)[]): number | undefined;
}

/** Returns no rules and one mistake, at a line of a file. */
export function createMistake(
  { source, file }: Omit<RuleFile, "lineOf">,
  line: number | undefined,
  problem: string,
): LoadedRules {
  const place = line === undefined ? file : `${file}:${line}`;
  return { rules: [], mistakes: [{ source, text: `${place}: ${problem}` }] };
}

/** Joins the rules and the mistakes of several places, in order. */
export function combineRules(all: LoadedRules[]): LoadedRules {
  return {
    rules: all.flatMap(({ rules }) => rules),
    mistakes: all.flatMap(({ mistakes }) => mistakes),
  };
}

/** Parses the value of a `rules` key. A bad rule becomes a mistake, and the others are kept. */
export function parseRules(list: unknown, from: RuleFile): LoadedRules {
  if (list === undefined || list === null) return { rules: [], mistakes: [] };
  if (!Array.isArray(list)) return createMistake(from, from.lineOf([]), "rules must be a list");

  return combineRules(list.map((fields: unknown, index) => parseEntry(fields, index, from)));
}

function parseEntry(fields: unknown, index: number, from: RuleFile): LoadedRules {
  try {
    return { rules: [parseRule(fields, from.source)], mistakes: [] };
  } catch (error) {
    if (!(error instanceof FieldError)) throw error;

    const name = isObject(fields) && typeof fields.id === "string" ? fields.id : index + 1;
    const fieldLine = error.field ? from.lineOf([index, error.field]) : undefined;
    return createMistake(from, fieldLine ?? from.lineOf([index]), `rule ${name}: ${error.message}`);
  }
}
