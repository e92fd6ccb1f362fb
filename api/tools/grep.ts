import { realpath, stat } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import * as z from "zod";
import { requireRegular } from "../base/regular-file.ts";
import { fitLines } from "../base/truncate.ts";
import { SEARCH_SECONDS } from "../workspace/processes/ripgrep.ts";
import { isSecretFile } from "../workspace/secret-files.ts";
import { plainText } from "./command-output.ts";
import { defineTool, type Tool, type ToolContext, type ToolResult } from "./tool.ts";

const MAX_MATCHES = 200;
const FORMAT = [
  "--with-filename",
  "--line-number",
  "--engine=auto",
  "--crlf",
  "--max-columns=300",
  "--max-columns-preview",
  "--max-filesize=50M",
  `--max-count=${MAX_MATCHES + 1}`,
];
/** ripgrep's remark on a binary file, or else a match: the path, a NUL, the line's number and its text. */
const RECORD =
  /[^\0\n]*(binary file matches|stopped searching binary file)[^\0\n]*\n|([^\0]*)\0(\d+):([^\n]*)\n/gy;

const parameters = z.object({
  pattern: z
    .string()
    .min(1)
    .refine(
      (pattern) => pattern.length <= 10_000 && !pattern.includes("\0"),
      "is too long or holds a NUL",
    ),
  path: z.string().optional(),
  glob: z.string().optional(),
  ignore_case: z.boolean().optional(),
});
type Args = z.infer<typeof parameters>;

export const grepTool: Tool = defineTool({
  name: "grep",
  description: "Search file contents with a regex. Returns path:line:text. Skips what git ignores.",
  parameters,
  parallel: true,
  resumable: true,
  effects: ({ path }, context) => ({ reads: [context.workspace.resolvePath(path)] }),
  run: (args, context) =>
    context.workspace.explainErrors(context.workspace.resolvePath(args.path), () =>
      grep(args, context),
    ),
});

async function grep(args: Args, context: ToolContext): Promise<ToolResult> {
  const target = context.workspace.resolvePath(args.path);
  const stats = await stat(target);
  const isFolder = stats.isDirectory();
  if (!isFolder) requireRegular(target, stats);
  const root = isFolder ? target : dirname(target);
  const isShown = await fileFilter(root, args.glob, isFolder, context);
  const found: Array<{ name: string; text: string }> = [];
  const take = async ([
    ,
    remark,
    path = "",
    line,
    text = "",
  ]: RegExpMatchArray): Promise<boolean> => {
    if (remark) {
      if (!isFolder)
        found.push({
          name: context.workspace.formatPath(target),
          text: " a binary file, which matches",
        });
    } else if (await isShown(path.slice("./".length))) {
      found.push({
        name: context.workspace.formatPath(join(root, path)),
        text: `${line}:${plainText(text.replace(/\r$/, ""))}`,
      });
    }
    return found.length <= MAX_MATCHES;
  };
  const search = [
    ...FORMAT,
    ...(args.ignore_case ? ["--ignore-case"] : []),
    ...(/\n|\\n/.test(args.pattern) ? ["--multiline"] : []),
    ...byExtension(args.glob),
    `--regexp=${args.pattern}`,
    isFolder ? "./" : `./${basename(target)}`,
  ];
  const run = (args: string[]) =>
    context.workspace.ripgrep({
      args,
      cwd: root,
      signal: context.signal,
      record: RECORD,
      onRecord: take,
    });
  let end = await run(search);
  const isLiteral =
    end.error !== undefined && found.length === 0 && /regex|pattern/.test(end.error);
  if (isLiteral) end = await run(["--fixed-strings", ...search]);
  if (end.error && found.length === 0) throw new Error(`${end.error}\nTry a simpler pattern.`);

  const choices = args.pattern.split("\\|");
  if (
    found.length === 0 &&
    !end.timedOut &&
    choices.length > 1 &&
    choices.every((choice) => /\w/.test(choice))
  ) {
    const either = await grep({ ...args, pattern: choices.join("|") }, context);
    return {
      text: either.text.startsWith("[No matches.")
        ? either.text
        : `[Nothing has a literal |, so \\| was taken as "or".]\n${either.text}`,
    };
  }

  const lines = found
    .slice(0, MAX_MATCHES)
    .sort((a, b) => Number(a.name > b.name) - Number(a.name < b.name))
    .map((hit) => `${hit.name}:${hit.text}`);
  if (found.length === 0 && !end.timedOut) {
    lines.push(
      `[No matches.${isFolder ? " Ignored, binary and secret files are searched only when given as path." : ""}]`,
    );
  }
  if (isLiteral)
    lines.unshift("[The pattern is not a valid regex, so it was taken as plain text.]");
  const more = `${end.timedOut ? `Stopped after ${SEARCH_SECONDS} s` : "There are more matches"}. Narrow the pattern, path or glob.`;
  return {
    text: fitLines(
      lines,
      context.config.max_tool_output_chars,
      more,
      end.timedOut || found.length > MAX_MATCHES,
    ),
  };
}

/** Spares ripgrep the files that `glob` will reject. Its own --glob would override .gitignore; a file type does not. */
function byExtension(glob: string | undefined): string[] {
  const extension = /^[^!][^,]*(\.\w+)$/.exec(glob ?? "")?.[1];
  return extension ? [`--type-add=wanted:*${extension}`, "--type=wanted"] : [];
}

/** Decides by relative path whose matches are shown. A secret's are not even counted: that would let it be guessed. */
async function fileFilter(
  root: string,
  glob: string | undefined,
  hidesSecrets: boolean,
  { workspace }: ToolContext,
): Promise<(path: string) => Promise<boolean>> {
  const matches = glob ? (await import("./glob-matcher.ts")).globMatcher(glob) : () => true;
  const real = await realpath(root);
  const { state, config } = workspace.paths;
  // chi's tokens and API keys, when a search reaches them from a folder above.
  const own = [`${state}/`, `${config}/config.yml`].filter((path) => !`${real}/`.startsWith(path));
  const judge = async (path: string): Promise<boolean> => {
    const whole = join(real, path);
    return (
      matches(path) &&
      !(hidesSecrets && (own.some((each) => whole.startsWith(each)) || (await isSecretFile(whole))))
    );
  };
  // A file's matches come together, so remembering one verdict is enough.
  let last: { path: string; verdict: Promise<boolean> } | undefined;
  return (path) => {
    if (last?.path !== path) last = { path, verdict: judge(path) };
    return last.verdict;
  };
}
