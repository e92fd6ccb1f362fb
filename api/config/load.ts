import type * as z from "zod";
import type { Env } from "../base/env.ts";
import { Refusal } from "../contract/refusal.ts";
import { withGemKits } from "../gem/config/bundles.ts";
import { adoptGemKeys } from "../gem/config/keys.ts";
import { keyOf, type Origin, type Path, placeOf } from "../gem/config/tree.ts";
import { yamlTree } from "../gem/config/yaml.ts";
import { conform, type Findings } from "./conform.ts";
import { Config } from "./schema.ts";
import { variableSettings } from "./variables.ts";

export interface Loaded {
  exists: boolean;
  config: Config;
  warnings: string[];
  origins: ReadonlyMap<string, Origin>;
}

const MAX_WARNINGS = 100;
const MAX_MISTAKES = 5;

const KINDS: Readonly<Record<string, string>> = {
  number: "a number",
  int: "a whole number",
  boolean: "true or false",
  string: "text (put it in quotes)",
  array: "a list",
  object: 'a section of indented "key: value" lines',
  record: 'a section of indented "name: value" lines',
};

/** What the value should have been. The value itself is left out, as it may be a secret. */
function expectation(issue: z.core.$ZodRawIssue): string | undefined {
  switch (issue.code) {
    case "invalid_type":
      return issue.input === undefined
        ? "is missing"
        : `must be ${KINDS[issue.expected] ?? issue.expected}`;
    case "invalid_value":
      return `must be one of ${issue.values.join(", ")}`;
    case "invalid_format":
      return issue.format === "url"
        ? "must be a full URL, such as https://example.com/path"
        : undefined;
    case "too_small":
      return issue.origin === "number"
        ? `must be ${issue.inclusive ? "at least" : "above"} ${issue.minimum}`
        : undefined;
    case "too_big":
      return issue.origin === "number"
        ? `must be ${issue.inclusive ? "at most" : "below"} ${issue.maximum}`
        : undefined;
    default:
      return undefined;
  }
}

/** Where a key was written or, when it was not, the nearest section around it. */
export function nearestOrigin(origins: Loaded["origins"], path: Path): Origin | undefined {
  return path.length === 0
    ? undefined
    : (origins.get(keyOf(path)) ?? nearestOrigin(origins, path.slice(0, -1)));
}

function refusal(issues: z.core.$ZodIssue[], origins: Loaded["origins"], file: string): Refusal {
  const sentences = issues.slice(0, MAX_MISTAKES).map(({ path: steps, message }) => {
    const path = steps.filter((step) => typeof step !== "symbol");
    const origin = nearestOrigin(origins, path);
    const problem = /^(must|is) /.test(message) ? ` ${message}` : `: ${message}`;
    const subject =
      origin && "variable" in origin
        ? origin.variable
        : `${origin ? placeOf(origin) : file}: ${keyOf(path)}`;
    return `${subject}${problem.replace(/\.$/, "")}.`;
  });
  if (issues.length > MAX_MISTAKES)
    sentences.push(`There are ${issues.length - MAX_MISTAKES} more mistakes.`);
  return new Refusal("bad_config", sentences.join(" "));
}

/** `base` with `value` at `path`. A section that is not one stays as it is, to be refused. */
function withValue(base: unknown, [key, ...rest]: string[], value: unknown): unknown {
  if (key === undefined) return value;
  const section = base ?? {};
  if (typeof section !== "object" || Array.isArray(section)) return base;
  return { ...section, [key]: withValue(Reflect.get(section, key), rest, value) };
}

/** The config that a file's text and the environment give together. */
export function loadConfig(text: string | undefined, file: string, env: Env): Loaded {
  const warnings = new Set<string>();
  const warn = (warning: string): void => {
    if (warnings.size < MAX_WARNINGS) warnings.add(warning);
  };
  const found: Findings = { root: Config, origins: new Map(), warn };
  let written: unknown = {};
  if (text !== undefined) {
    const tree = yamlTree(text, file, warn);
    adoptGemKeys(tree, warn);
    written = conform(Config, tree, [], found);
  }
  for (const { path, schema, tree } of variableSettings(Config, env, warn)) {
    written = withValue(written, path, conform(schema, tree, path, found));
  }
  // Compiling a parser costs more than it saves on a schema that runs once.
  const { data: config, error } = Config.safeParse(written, { error: expectation, jitless: true });
  if (!config) throw refusal(error.issues, found.origins, file);
  // A level from the environment outranks those of hosts and models; one from the file does not.
  if ("variable" in (found.origins.get("thinking.level") ?? {})) {
    for (const entry of [...Object.values(config.hosts), ...Object.values(config.models)])
      delete entry.thinking;
  }
  config.toolkit.kits = withGemKits(config.toolkit);
  return { exists: text !== undefined, config, warnings: [...warnings], origins: found.origins };
}
