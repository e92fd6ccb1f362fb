import { relative, resolve } from "node:path";
import picomatch from "picomatch";
import { messageOf } from "../../base/errors.ts";
import { below, within } from "../disk.ts";
import {
  changesGitOutside,
  namesChiFiles,
  removesMemory,
  removesOutsideTemp,
  touchesOutside,
  writesOverlay,
  writesPromptMemory,
} from "./conditions.ts";
import { rubyRegex } from "./ruby-regex.ts";
import { anyOf, type LoadedRules, type Rule, SCOPES, type Test } from "./rule.ts";
import { splitNames, toolMatcher } from "./tool-names.ts";

type Fields = Record<string, unknown>;

class Mistake extends Error {
  constructor(
    readonly field: string | undefined,
    text: string,
  ) {
    super(text);
  }
}

/** The matchers whose value is one of a few words. */
const KEYWORDS: Readonly<Record<string, Readonly<Record<string, Test>>>> = {
  git: { outside_repo: changesGitOutside },
  touches: { chi_dirs: namesChiFiles },
  rm: { outside_tmp: removesOutsideTemp },
  memory: { remove: removesMemory, overlay: writesOverlay, prompt: writesPromptMemory },
};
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

export function isRecord(value: unknown): value is Fields {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

function text(fields: Fields, field: string): string | undefined {
  const value = fields[field];
  if (value === undefined) return undefined;
  if ((typeof value !== "string" && typeof value !== "number") || value === "") {
    throw new Mistake(field, `${field} must be text`);
  }
  return String(value);
}

function texts(fields: Fields, field: string): string[] | undefined {
  if (fields[field] === undefined) return undefined;
  const values = [fields[field]].flat();
  if (
    values.length > 0 &&
    values.every((value) => typeof value === "string") &&
    !values.includes("")
  )
    return values;
  throw new Mistake(field, `${field} must be text or a list of texts`);
}

/** A list, which may be written as `a, b`. */
function names(fields: Fields, field: string): string[] | undefined {
  return texts(fields, field)?.flatMap(splitNames);
}

function choices<T extends string>(
  fields: Fields,
  field: string,
  allowed: readonly T[],
): T[] | undefined {
  return names(fields, field)?.map((value) => {
    const choice = allowed.find((word) => word === value.toLowerCase());
    if (!choice)
      throw new Mistake(
        field,
        `${field} must be ${allowed.join(" or ")}, not ${JSON.stringify(value)}`,
      );
    return choice;
  });
}

function compiled<T>(field: string, compile: () => T): T {
  try {
    return compile();
  } catch (error) {
    throw new Mistake(field, `${field} is not a valid pattern (${messageOf(error)})`);
  }
}

function toolTest(tools: string[]): Test {
  const odd = tools.find((name) => /[^!-~]|\.$|^$/.test(name));
  if (odd !== undefined)
    throw new Mistake(
      "tool",
      `no tool can be named ${JSON.stringify(odd)}; give a name, a glob or a list`,
    );
  const matches = compiled("tool", () => toolMatcher(tools));
  return (_act, { call }) => matches(call.tool, call.effects.command !== undefined);
}

/** A name with no wildcard, or one that ends in a slash, may be a folder: it stands for what is below it too. */
function withContents(glob: string): string[] {
  const folder = glob.replace(/\/+$/, "");
  if (folder === glob && /[*?]/.test(glob)) return [glob];
  // Brackets are as likely to be part of a name, as in app/(shop)/[id], as of a pattern.
  return [glob, `${folder}/**`, `${folder.replace(/(?<!\\)[()[\]|]/g, "\\$&")}/**`];
}

function pathTest(glob: string): Test {
  if (glob === "outside_repo") return touchesOutside;
  const inHome = glob.startsWith("~/");
  const anywhere = glob.startsWith("/") || glob.startsWith("**/");
  const matches = compiled("path", () =>
    picomatch(withContents(inHome ? glob.slice(2) || "**" : glob), { dot: true, nonegate: true }),
  );
  // The fixed start of an absolute pattern may itself lead through a link, as /etc does on macOS.
  const base = glob.startsWith("/") ? picomatch.scan(glob).base.replace(/\/$/, "") : undefined;
  const fixed = picomatch.scan(inHome ? glob.slice(2) : glob).base;
  return (act, scene) =>
    act.touches.some(({ path, real, depth, removes, displaces }) => {
      const root = inHome ? scene.home : scene.repo.root;
      // Deleting or moving a folder above the glob's fixed start takes what it names too.
      if (fixed && depth && (removes || displaces === "move")) {
        const start = scene.disk.real(resolve(root, fixed));
        if (within(start, real) && scene.disk.kind(start) !== "missing") return true;
      }
      const realBase = base && scene.disk.real(base);
      if (realBase && real.startsWith(realBase) && matches(base + real.slice(realBase.length)))
        return true;
      if (anywhere) return matches(path) || matches(real);
      return [path, real].some((name) => below(name, root) && matches(relative(root, name)));
    });
}

function testsOf(fields: Fields, tools: string[] | undefined): Test[] {
  const paths = texts(fields, "path")?.map(pathTest);
  const skip = fields.skip_read_only ?? false;
  if (typeof skip !== "boolean")
    throw new Mistake("skip_read_only", "skip_read_only must be true or false");
  return [
    tools && toolTest(tools),
    skip ? (((act) => !act.readOnly) satisfies Test) : undefined,
    paths && anyOf(paths),
    ...Object.entries(KEYWORDS).map(([field, tests]) => {
      const words = choices(fields, field, Object.keys(tests));
      return words && anyOf(words.map((word) => tests[word]));
    }),
  ].filter((test) => test !== undefined);
}

function parseRule(fields: unknown, source: string): Rule {
  if (!isRecord(fields))
    throw new Mistake(undefined, "a rule must be a map with an id, a verdict and a matcher");
  const stray = Object.keys(fields).find((field) => !FIELDS.includes(field));
  if (stray !== undefined)
    throw new Mistake(stray, `${stray} is not a field of a rule (${FIELDS.join(", ")})`);
  const id = text(fields, "id");
  if (!id) throw new Mistake(undefined, "it needs an id");
  const [verdict, second] = choices<Rule["verdict"]>(fields, "verdict", ["ask", "deny"]) ?? [];
  if (!verdict || second) throw new Mistake(undefined, "it needs one verdict, ask or deny");
  if (!MATCHERS.some((field) => fields[field] !== undefined)) {
    throw new Mistake(undefined, `it needs at least one of ${MATCHERS.join(", ")}`);
  }
  const command = text(fields, "command");
  const tools = names(fields, "tool");
  const tests = testsOf(fields, tools);
  return {
    id,
    source,
    verdict,
    reason: text(fields, "reason") ?? `the rule ${id} matches`,
    scopes: choices(fields, "scopes", SCOPES) ?? SCOPES,
    modes: choices(fields, "modes", ["auto", "strict"]),
    tools,
    models: names(fields, "models")?.flatMap((list) => list.split("|").map((glob) => glob.trim())),
    pattern: command === undefined ? undefined : compiled("command", () => rubyRegex(command)),
    applies: (act, scene) => tests.every((test) => test(act, scene)),
  };
}

export interface RuleFile {
  source: string;
  file: string;
  /** The line of an entry of the list, or of one of its fields. */
  lineOf(path: (string | number)[]): number | undefined;
}

export function mistakeAt(
  { source, file }: Omit<RuleFile, "lineOf">,
  line: number | undefined,
  what: string,
): LoadedRules {
  return {
    rules: [],
    mistakes: [{ source, text: `${file}${line === undefined ? "" : `:${line}`}: ${what}` }],
  };
}

export function joined(all: LoadedRules[]): LoadedRules {
  return {
    rules: all.flatMap(({ rules }) => rules),
    mistakes: all.flatMap(({ mistakes }) => mistakes),
  };
}

/** Reads the value of a `rules` key. */
export function parseRules(list: unknown, from: RuleFile): LoadedRules {
  if (list === undefined || list === null) return joined([]);
  if (!Array.isArray(list)) return mistakeAt(from, from.lineOf([]), "rules must be a list");
  return joined(
    list.map((fields: unknown, index) => {
      try {
        return { rules: [parseRule(fields, from.source)], mistakes: [] };
      } catch (error) {
        if (!(error instanceof Mistake)) throw error;
        const name = isRecord(fields) && typeof fields.id === "string" ? fields.id : index + 1;
        const line =
          (error.field ? from.lineOf([index, error.field]) : undefined) ?? from.lineOf([index]);
        return mistakeAt(from, line, `rule ${name}: ${error.message}`);
      }
    }),
  );
}
