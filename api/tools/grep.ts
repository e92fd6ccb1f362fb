import * as z from "zod";
import { fitLines } from "../base/truncate.ts";
import { getOutputLimit } from "./cut-output.ts";
import { explainErrors } from "./file-access.ts";
import { type FoundLine, findLines, type Query, type SearchResult } from "./find-lines.ts";
import { describeCutoff, getSearchScope } from "./search-scope.ts";
import { defineTool, type Tool, type ToolContext } from "./tool.ts";

const MAX_PATTERN_CHARS = 10_000;
const MAX_CONTEXT_LINES = 50;
const TAKEN_AS_TEXT = "[The pattern is not a valid regex, so it was taken as plain text.]";
const TAKEN_AS_OR = '[Nothing has a literal |, so \\| was taken as "or".]';
const SKIPPED_FILES =
  " Ignored, linked, binary and secret files are searched only when given as path.";

const lineCount = z.int().optional();
const parameters = z.object({
  pattern: z
    .string()
    .min(1)
    .refine(
      (pattern) => pattern.length <= MAX_PATTERN_CHARS && !pattern.includes("\0"),
      "is too long or holds a NUL",
    ),
  path: z.string().optional(),
  glob: z.string().optional(),
  ignore_case: z.boolean().optional(),
  context: lineCount,
  "-B": lineCount,
  "-A": lineCount,
});
type GrepArgs = z.infer<typeof parameters>;

/** Searches the contents of files. */
export const grepTool: Tool = defineTool({
  name: "grep",
  description:
    "Search file contents with a regex. Returns path:line:text, with context lines around each. " +
    "Skips what git ignores.",
  parameters,
  unlisted: ["-B", "-A"],
  parallel: true,
  resumable: true,
  effects({ path, glob }, { workspace }) {
    const scope = getSearchScope(path, glob, workspace);
    return { reads: [...new Set([scope.path, scope.root])] };
  },
  async run(args, context) {
    const query = createQuery(args, context);
    return { text: await explainErrors(query.scope.path, context, () => grep(query, context)) };
  },
});

function createQuery(args: GrepArgs, { workspace }: ToolContext): Query {
  const limit = (lines = args.context ?? 0): number =>
    Math.min(Math.max(lines, 0), MAX_CONTEXT_LINES);

  return {
    scope: getSearchScope(args.path, args.glob, workspace),
    pattern: args.pattern,
    isLiteral: false,
    ignoresCase: args.ignore_case === true,
    linesBefore: limit(args["-B"]),
    linesAfter: limit(args["-A"]),
  };
}

/** Tries the pattern as a regex, and then in the ways that the model may have meant instead. */
async function grep(query: Query, context: ToolContext): Promise<string> {
  const notes: string[] = [];
  let result = await findLines(query, context);

  if (result.lines.length === 0 && /regex|pattern/.test(result.error ?? "")) {
    result = await findLines({ ...query, isLiteral: true }, context);
    notes.push(TAKEN_AS_TEXT);
  }
  if (result.lines.length === 0 && result.error) {
    throw new Error(`${result.error}\nTry a simpler pattern.`);
  }

  const choices = query.pattern.split("\\|");
  const mayMeanOr = choices.length > 1 && choices.every((choice) => /\w/.test(choice));
  if (result.lines.length === 0 && !result.timedOut && mayMeanOr) {
    const either = await findLines({ ...query, pattern: choices.join("|") }, context);
    if (either.lines.length > 0) return formatResult(either, [TAKEN_AS_OR], query, context);
  }

  return formatResult(result, notes, query, context);
}

function formatResult(
  { lines, timedOut, hasMore, isFolder }: SearchResult,
  notes: string[],
  query: Query,
  { config }: ToolContext,
): string {
  const shown = [...notes, ...formatLines(lines, query.linesBefore + query.linesAfter > 0)];
  if (lines.length === 0 && !timedOut) shown.push(`[No matches.${isFolder ? SKIPPED_FILES : ""}]`);

  const advice = "Narrow the pattern, path or glob.";
  const note = describeCutoff(timedOut, "There are more matches", advice);
  return fitLines(shown, getOutputLimit(config), note, timedOut || hasMore);
}

/** As grep prints them: `-` in place of `:` on a context line, and `--` between groups. */
function formatLines(lines: FoundLine[], hasContext: boolean): string[] {
  const sorted = lines.toSorted((a, b) => Number(a.name > b.name) - Number(a.name < b.name));

  return sorted.flatMap(({ name, number, text, kind }, index) => {
    if (kind === "binary") return `${name}: a binary file, which matches`;

    const separator = kind === "match" ? ":" : "-";
    const line = [name, number, text].join(separator);
    const above = sorted[index - 1];
    const startsGroup = above && (above.name !== name || above.number !== number - 1);
    return hasContext && startsGroup ? ["--", line] : line;
  });
}
