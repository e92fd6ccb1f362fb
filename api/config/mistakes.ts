// Puts what the schema finds wrong with a config into sentences that name the place.

import type * as z from "zod";
import { Refusal } from "../contract/refusal.ts";
import { formatOrigin, keyOf, type Origin, type Path } from "../gem/config/tree.ts";

/** Where each value was written, by its key. */
export type Origins = ReadonlyMap<string, Origin>;

const MAX_LISTED_MISTAKES = 5;

const TYPE_NAMES: Readonly<Record<string, string>> = {
  number: "a number",
  int: "a whole number",
  boolean: "true or false",
  string: "text (put it in quotes)",
  array: "a list",
  object: 'a section of indented "key: value" lines',
  record: 'a section of indented "name: value" lines',
};

/**
 * Says what a value should have been, or returns undefined to keep zod's words. The value itself
 * is left out, because it may be a secret.
 */
export function describeExpected(issue: z.core.$ZodRawIssue): string | undefined {
  switch (issue.code) {
    case "invalid_type":
      if (issue.input === undefined) return "is missing";
      return `must be ${TYPE_NAMES[issue.expected] ?? issue.expected}`;
    case "invalid_value":
      return `must be one of ${issue.values.join(", ")}`;
    case "invalid_format":
      if (issue.format !== "url") return undefined;
      return "must be a full URL, such as https://example.com/path";
    case "too_small":
      if (issue.origin !== "number") return undefined;
      return `must be ${issue.inclusive ? "at least" : "above"} ${issue.minimum}`;
    case "too_big":
      if (issue.origin !== "number") return undefined;
      return `must be ${issue.inclusive ? "at most" : "below"} ${issue.maximum}`;
    default:
      return undefined;
  }
}

/** Returns the refusal `bad_config`, with a sentence for each of the first few mistakes. */
export function refuseConfig(issues: z.core.$ZodIssue[], origins: Origins, file: string): Refusal {
  const listed = issues.slice(0, MAX_LISTED_MISTAKES);
  const sentences = listed.map((issue) => describeMistake(issue, origins, file));

  const unlisted = issues.length - listed.length;
  if (unlisted > 0) sentences.push(`There are ${unlisted} more mistakes.`);

  return new Refusal("bad_config", sentences.join(" "));
}

/** Returns where a key was written or, when it was not, the nearest section around it. */
export function findNearestOrigin(origins: Origins, path: Path): Origin | undefined {
  if (path.length === 0) return undefined;
  return origins.get(keyOf(path)) ?? findNearestOrigin(origins, path.slice(0, -1));
}

function describeMistake(issue: z.core.$ZodIssue, origins: Origins, file: string): string {
  const path = issue.path.filter((step) => typeof step !== "symbol");
  const origin = findNearestOrigin(origins, path);

  const continuesSentence = /^(must|is) /.test(issue.message);
  const problem = `${continuesSentence ? " " : ": "}${issue.message.replace(/\.$/, "")}.`;
  if (origin && "variable" in origin) return origin.variable + problem;

  const place = origin ? formatOrigin(origin) : file;
  return `${place}: ${keyOf(path)}${problem}`;
}
