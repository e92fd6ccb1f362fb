// One run of `grep`'s search: finds the matching lines in the files that the model may see.
import { basename, dirname, join } from "node:path";
import { hasErrorCode, ignoreMissing } from "../base/errors.ts";
import { readHead, requireRegular } from "../base/regular-file.ts";
import type { RipgrepResult } from "../workspace/processes/ripgrep.ts";
import { isSecretFile } from "../workspace/secret-files.ts";
import { inspect, openFile } from "./file-access.ts";
import { createGlobTest, findObjections, type SearchScope, searchFolder } from "./search-scope.ts";
import { stripControls } from "./terminal-text.ts";
import { getEncoding } from "./text-encoding.ts";
import type { ReadVerdict, ToolContext } from "./tool.ts";

const MAX_MATCHES = 200;
const MAX_COLUMNS = 300;
/** How much of a long line is shown before its match. */
const COLUMNS_BEFORE_MATCH = 100;
/** ripgrep ends a line that it has cut with such a remark. */
const CUT_REMARK = / \[\.\.\. (omitted end of long line|\d+ more match(es)?)\]$/;

const FORMAT_OPTIONS = [
  "--with-filename",
  "--line-number",
  "--column",
  "--byte-offset",
  "--no-context-separator",
  "--engine=auto",
  "--crlf",
  `--max-columns=${MAX_COLUMNS}`,
  "--max-columns-preview",
  "--max-filesize=50M",
  `--max-count=${MAX_MATCHES + 1}`,
];

const BINARY_REMARK =
  /[^\0\n]*(?<binary>binary file matches|stopped searching binary file)[^\0\n]*/;
/** A context line has no column, and `-` in place of each `:`. */
const LINE =
  /(?<path>[^\0]*)\0(?<number>\d+)(?::(?<column>\d+):|[:-])(?<offset>\d+)[:-](?<text>[^\n]*)/;
const RECORD = new RegExp(`(?:${BINARY_REMARK.source}|${LINE.source})\\n`, "gy");

export interface Query {
  scope: SearchScope;
  pattern: string;
  isLiteral: boolean;
  ignoresCase: boolean;
  linesBefore: number;
  linesAfter: number;
}

export interface FoundLine {
  kind: "match" | "context" | "binary";
  /** The file's path, as the model is shown it. */
  name: string;
  number: number;
  text: string;
}

export interface SearchResult extends RipgrepResult {
  /** Each file's lines are together, and in order. */
  lines: FoundLine[];
  hasMore: boolean;
  isFolder: boolean;
}

/** Where ripgrep runs. */
interface Target {
  /** As the model spelt it. */
  folder: string;
  realFolder: string;
  /** Set when one file is searched: its path as the model spelt it, and its real name. */
  file?: { path: string; realName: string };
}

/** Searches once. A pattern that ripgrep refuses is reported in `error`. */
export async function findLines(query: Query, context: ToolContext): Promise<SearchResult> {
  const { workspace, signal } = context;
  const target = await findTarget(query.scope, context);
  if (!target) return { lines: [], hasMore: false, isFolder: true, timedOut: false };

  const mayShow = await createFileFilter(target, query.scope, context);
  const lines = new Map<string, FoundLine>();
  let matches = 0;

  const onRecord = async ({ groups = {} }: RegExpMatchArray): Promise<boolean> => {
    const { binary, path: listed = "", number = "0", column } = groups;
    if (binary && !target.file) return true;

    const path = target.file?.path ?? join(target.folder, listed);
    const key = `${number}:${path}`;
    if (lines.has(key) || !(await mayShow(path, listed))) return true;
    if (column && ++matches > MAX_MATCHES) return false;

    const name = workspace.formatPath(path);
    const text = await getShownText(path, groups, context);
    lines.set(key, { kind: getKind(groups), name, number: Number(number), text });
    return true;
  };

  const search = {
    args: getOptions(query),
    cwd: target.realFolder,
    signal,
    record: RECORD,
    onRecord,
  };
  const result = target.file
    ? await workspace.ripgrep({ ...search, args: [...search.args, `./${target.file.realName}`] })
    : await searchFolder(search, workspace);

  const hasMore = matches > MAX_MATCHES;
  return { ...result, lines: [...lines.values()], hasMore, isFolder: !target.file };
}

/** Returns undefined when the glob starts with a folder that is not there. */
async function findTarget(
  { path, root }: SearchScope,
  { workspace }: ToolContext,
): Promise<Target | undefined> {
  const { stats, realPath } = await inspect(path, workspace);
  if (!stats.isDirectory()) {
    requireRegular(path, stats);
    const file = { path, realName: basename(realPath) };
    return { folder: dirname(path), realFolder: dirname(realPath), file };
  }
  if (root === path) return { folder: path, realFolder: realPath };

  const inner = await inspect(root, workspace).catch((error) => {
    if (!hasErrorCode(error, "ENOENT", "ENOTDIR")) throw error;
    return undefined;
  });
  return inner?.stats.isDirectory() ? { folder: root, realFolder: inner.realPath } : undefined;
}

function getOptions({ pattern, scope, ...query }: Query): string[] {
  const options = [...FORMAT_OPTIONS, `--regexp=${pattern}`];

  options.push(`--before-context=${query.linesBefore}`, `--after-context=${query.linesAfter}`);
  if (query.isLiteral) options.push("--fixed-strings");
  if (query.ignoresCase) options.push("--ignore-case");
  if (/\n|\\n/.test(pattern)) options.push("--multiline");

  // This spares ripgrep files that the glob will reject. Unlike --glob, it keeps to .gitignore.
  const extension = /^[^!][^,]*(\.\w+)$/.exec(scope.glob ?? "")?.[1];
  if (extension) options.push(`--type-add=wanted:*${extension}`, "--type=wanted");
  return options;
}

function getKind({ binary, column }: Record<string, string>): FoundLine["kind"] {
  if (binary) return "binary";
  return column ? "match" : "context";
}

/**
 * Returns a test of whether a file's lines are shown. Those of a file that is kept from the model
 * are not even counted, because that would let it guess them.
 */
async function createFileFilter(
  { folder, realFolder, file }: Target,
  { glob }: SearchScope,
  context: ToolContext,
): Promise<(path: string, listed: string) => Promise<boolean>> {
  const { workspace } = context;
  const matchesGlob = await createGlobTest(glob);

  // chi's tokens and API keys, when a search reaches them from a folder above.
  const { state, config } = workspace.paths;
  const chiPaths = [`${state}/`, `${config}/config.yml`].filter(
    (path) => !`${realFolder}/`.startsWith(path),
  );

  // A rule that asks about what the call names has had its say on it.
  const settled = await findObjections("grep", file?.path ?? folder, context);
  const isSettled = ({ verdict, rule }: ReadVerdict): boolean =>
    verdict === "ask" && settled.some((other) => other.rule === rule);

  async function judge(path: string, listed: string): Promise<boolean> {
    if (file) return settled.every(isSettled);
    if (!matchesGlob(listed.slice("./".length))) return false;

    const realPath = join(realFolder, listed);
    if (chiPaths.some((own) => realPath.startsWith(own))) return false;

    const objections = await findObjections("grep", path, context);
    return objections.every(isSettled) && !(await isSecretFile(realPath));
  }

  // A file's lines come together, so remembering one verdict is enough.
  let last: { path: string; verdict: Promise<boolean> } | undefined;
  return (path, listed) => {
    if (last?.path !== path) last = { path, verdict: judge(path, listed) };
    return last.verdict;
  };
}

/** ripgrep shows only the start of a long line, so the text around a later match is read here. */
async function getShownText(
  path: string,
  { text = "", column = "0", offset = "0" }: Record<string, string>,
  context: ToolContext,
): Promise<string> {
  const start = stripControls(text.replace(/\r$/, ""));
  const isMatchHidden =
    CUT_REMARK.test(start) && Number(column) > MAX_COLUMNS - COLUMNS_BEFORE_MATCH;
  if (!isMatchHidden) return start;

  const position = Number(offset) + Number(column) - 1 - COLUMNS_BEFORE_MATCH;
  const excerpt = await readExcerpt(path, position, context);
  return `[column ${column}] ${excerpt === undefined ? start : stripControls(excerpt)}`;
}

/** Returns undefined if the file has gone or is UTF-16, in which ripgrep's offsets do not hold. */
async function readExcerpt(
  path: string,
  position: number,
  { workspace }: ToolContext,
): Promise<string | undefined> {
  const file = await openFile(path, "read", workspace).catch(ignoreMissing);
  if (!file) return undefined;

  try {
    const { encoding, mark } = getEncoding(await readHead(file.handle, 4));
    if (encoding !== "utf-8") return undefined;

    const buffer = Buffer.alloc(MAX_COLUMNS);
    const { bytesRead } = await file.handle.read(buffer, 0, MAX_COLUMNS, position + mark.length);
    const [line = "", ...below] = buffer.toString("utf8", 0, bytesRead).split(/\r?\n/);

    // Either end may be half of a character.
    const whole = line.replace(/^\ufffd+|\ufffd+$/g, "");
    const reachesLineEnd = below.length > 0 || bytesRead < MAX_COLUMNS;
    return reachesLineEnd ? `…${whole}` : `…${whole}…`;
  } finally {
    await file.handle.close();
  }
}
