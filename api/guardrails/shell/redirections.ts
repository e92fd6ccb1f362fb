import type { Redirection } from "unbash";
import { UNKNOWN } from "../action.ts";
import type { FileUse } from "./file-uses.ts";
import type { Analyzer } from "./invocation.ts";
import { resolveFiles } from "./resolve-files.ts";
import { literal, type ShellState, type Stream, union } from "./state.ts";

const TRUNCATING = [">", ">|", "&>", ">&"];

/** What `>&2` and `<&-` name is a descriptor, and not a file. */
const DESCRIPTOR = /^(\d+-?|-)$/;

export interface Redirections {
  uses: FileUse[];
  /** The redirections that name a file, as written. */
  shown: string[];
  /** The standard input, if one of them sets it. */
  input?: Stream;
}

/** Returns the files that a command's redirections use, and the input that they give it. */
export function analyzeRedirections(
  redirects: readonly Redirection[],
  state: ShellState,
  analyzer: Analyzer,
): Redirections {
  const result: Redirections = { uses: [], shown: [] };

  for (const redirect of redirects) {
    const input = analyzeRedirection(redirect, state, analyzer, result);
    if (!input) continue;

    // Another descriptor may be copied to the standard one, so its text counts as unknown input.
    result.input = isForStdin(redirect) ? input : { ...input, text: UNKNOWN };
  }
  return result;
}

function isForStdin({ descriptor }: Redirection): boolean {
  return !descriptor || (descriptor.type === "FileDescriptor" && descriptor.value === 0);
}

/** Adds a redirection's files to `result`, and returns the input that it gives, if any. */
function analyzeRedirection(
  redirect: Redirection,
  state: ShellState,
  analyzer: Analyzer,
  result: Redirections,
): Stream | undefined {
  const { words } = analyzer;

  if (redirect.type === "HereDoc") {
    const { text, parts } = redirect.body;
    analyzer.heredocs.add(text);

    if (parts) return words.expandQuoted(parts, state);
    return literal(redirect.delimiter?.quoted ? text : text.replace(/\\([$`\\])/g, "$1"));
  }

  if (!redirect.target) return undefined;
  if (redirect.type === "HereString") return words.expandToValue(redirect.target, state);

  const { operator } = redirect;
  const reads = operator === "<" || operator === "<&";
  let input: Stream | undefined;
  for (const { text, producers, raw } of words.expandToFields(redirect.target, state)) {
    const use: FileUse = { operation: reads ? "read" : "write", name: text };
    if (TRUNCATING.includes(operator)) use.displaces = "overwrite";

    const namesDescriptor = operator.endsWith("&") && DESCRIPTOR.test(text);
    if (!namesDescriptor) {
      result.uses.push(use);
      result.shown.push(`${operator} ${raw}`);
    }

    if (reads && text !== "/dev/null") {
      input = { text: UNKNOWN, producers: union(producers, findWriters(use, state, analyzer)) };
    }
  }
  return input;
}

/** Returns the programs whose output an earlier part of the command wrote to this file. */
function findWriters(use: FileUse, state: ShellState, analyzer: Analyzer): string[] {
  const accesses = resolveFiles([use], state.dirs, analyzer.context.disk, analyzer.globs);
  return accesses.flatMap(({ real }) => analyzer.files.get(real)?.producers ?? []);
}
