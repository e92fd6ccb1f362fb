import { join } from "node:path";
import * as z from "zod";
import { hasErrorCode } from "../base/errors.ts";
import { fitLines } from "../base/truncate.ts";
import { getOutputLimit } from "./cut-output.ts";
import { explainErrors, inspect, suggestPath } from "./file-access.ts";
import {
  createGlobTest,
  describeCutoff,
  FILE_RECORD,
  findObjections,
  getSearchScope,
  type SearchScope,
  searchFolder,
} from "./search-scope.ts";
import { defineTool, type Tool, type ToolContext } from "./tool.ts";

const MAX_FILES = 1000;
const NO_FILES =
  "[No files match. Folders and links are not listed; ** goes below folders. To look in one " +
  "that git ignores or that is a link, start the pattern with it.]";

/** Finds files by their names. */
export const globTool: Tool = defineTool({
  name: "glob",
  description: "Find files by name, such as *.ts or src/**/*.py. Skips what git ignores.",
  parameters: z.object({ pattern: z.string().min(1), path: z.string().optional() }),
  parallel: true,
  resumable: true,
  effects: ({ path, pattern }, { workspace }) => ({
    reads: [getSearchScope(path, pattern, workspace).root],
  }),
  async run({ path, pattern }, context) {
    const scope = getSearchScope(path, pattern, context.workspace);
    return { text: await explainErrors(scope.root, context, () => findFiles(scope, context)) };
  },
});

async function findFiles({ path, root, glob }: SearchScope, context: ToolContext): Promise<string> {
  const { workspace, signal, config } = context;

  const folder = await inspect(root, workspace).catch((error) => {
    if (root === path || !hasErrorCode(error, "ENOENT", "ENOTDIR")) throw error;
    return undefined;
  });
  if (!folder) {
    const suggestion = await suggestPath(root, context);
    return `[No files match: there is no folder ${workspace.formatPath(root)}.${suggestion}]`;
  }
  if (!folder.stats.isDirectory()) {
    throw new Error(`${root} is not a folder. Give a folder as path, or leave it out.`);
  }

  const matchesGlob = await createGlobTest(glob);
  const found = new Set<string>();
  const onRecord = async ([, listed = ""]: RegExpMatchArray): Promise<boolean> => {
    if (!matchesGlob(listed.slice("./".length))) return true;

    const file = join(root, listed);
    const objections = await findObjections("glob", file, context);
    const isDenied = objections.some(({ verdict }) => verdict === "deny");
    if (!isDenied) found.add(workspace.formatPath(file));
    return found.size <= MAX_FILES;
  };

  const search = { args: ["--files"], cwd: folder.realPath, signal, record: FILE_RECORD, onRecord };
  const { timedOut, error } = await searchFolder(search, workspace);
  if (error && found.size === 0) throw new Error(`${error}\nUse execute with find instead.`);

  const names = [...found].slice(0, MAX_FILES).sort();
  const note = describeCutoff(timedOut, "More files match", "Narrow the pattern or the path.");
  const hasMore = timedOut || found.size > MAX_FILES;
  return fitLines(names, getOutputLimit(config), note, hasMore) || NO_FILES;
}
