import type { Redirection } from "unbash";
import { UNKNOWN } from "../act.ts";
import type { FileUse } from "./file-uses.ts";
import type { Walk } from "./invocation.ts";
import { type ShellState, type Stream, union } from "./state.ts";
import { touchesOf } from "./touches.ts";
import type { Words } from "./words.ts";

const TRUNCATING = [">", ">|", "&>", ">&"];

export interface Redirections {
  uses: FileUse[];
  /** Those with a file, as written. */
  shown: string[];
  input?: Stream;
}

export function readRedirections(
  redirects: readonly Redirection[],
  state: ShellState,
  walk: Walk & { words: Words; heredocs: Set<string> },
): Redirections {
  const uses: FileUse[] = [];
  const shown: string[] = [];
  let input: Stream | undefined;
  for (const redirect of redirects) {
    let fed: Stream | undefined;
    if (redirect.type === "HereDoc") {
      const { text, parts } = redirect.body;
      walk.heredocs.add(text);
      const plain = redirect.delimiter?.quoted ? text : text.replace(/\\([$`\\])/g, "$1");
      fed = parts ? walk.words.joined(parts, state) : { text: plain, from: [] };
    } else if (redirect.target && redirect.type === "HereString")
      fed = walk.words.value(redirect.target, state);
    else if (redirect.target) {
      const reads = redirect.operator === "<" || redirect.operator === "<&";
      for (const { text, from, raw } of walk.words.fields(redirect.target, state)) {
        const use: FileUse = { access: reads ? "read" : "write", name: text };
        if (TRUNCATING.includes(redirect.operator)) use.displaces = "overwrite";
        if (!(redirect.operator.endsWith("&") && /^(\d+-?|-)$/.test(text))) {
          uses.push(use);
          shown.push(`${redirect.operator} ${raw}`);
        }
        if (!reads || text === "/dev/null") continue;
        const written = touchesOf([use], state.dirs, walk.scene.disk, walk.globs).flatMap(
          ({ real }) => walk.files.get(real)?.from ?? [],
        );
        fed = { text: UNKNOWN, from: union(from, written) };
      }
    }
    // Input on another descriptor may be copied to the standard one, so it is neither ignored nor trusted.
    const standard =
      !redirect.descriptor ||
      (redirect.descriptor.type === "FileDescriptor" && redirect.descriptor.value === 0);
    if (fed) input = standard ? fed : { ...fed, text: UNKNOWN };
  }
  return { uses, shown, input };
}
