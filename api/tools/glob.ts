import { stat } from "node:fs/promises";
import { join } from "node:path";
import * as z from "zod";
import { fitLines } from "../base/truncate.ts";
import { SEARCH_SECONDS } from "../workspace/processes/ripgrep.ts";
import { defineTool, type Tool, type ToolContext } from "./tool.ts";

const MAX_FILES = 1000;

const parameters = z.object({ pattern: z.string().min(1), path: z.string().optional() });

export const globTool: Tool = defineTool({
  name: "glob",
  description: "Find files by name, such as *.ts or src/**/*.py. Skips what git ignores.",
  parameters,
  parallel: true,
  resumable: true,
  effects: (args, context) => ({ reads: [locate(args, context).root] }),
  async run(args, context) {
    const { root, pattern } = locate(args, context);
    if (!(await context.workspace.explainErrors(root, () => stat(root))).isDirectory()) {
      throw new Error(`${root} is not a folder. Give a folder as path, or leave it out.`);
    }
    // Not ripgrep's own --glob, which overrides .gitignore.
    const matches = (await import("./glob-matcher.ts")).globMatcher(pattern);
    const found: string[] = [];
    const { timedOut, error: complaint } = await context.workspace.explainErrors(root, () =>
      context.workspace.ripgrep({
        args: ["--files"],
        cwd: root,
        signal: context.signal,
        record: /([^\0]*)\0/gy,
        onRecord: ([, path = ""]) => {
          if (matches(path)) found.push(context.workspace.formatPath(join(root, path)));
          return found.length <= MAX_FILES;
        },
      }),
    );
    if (complaint && found.length === 0)
      throw new Error(`${complaint}\nUse execute with find instead.`);
    const more = `${timedOut ? `Stopped after ${SEARCH_SECONDS} s` : "More files match"}. Narrow the pattern or the path.`;
    const text = fitLines(
      found.slice(0, MAX_FILES).sort(),
      context.config.max_tool_output_chars,
      more,
      timedOut || found.length > MAX_FILES,
    );
    return {
      text:
        text ||
        "[No files match. Folders are not listed; ** goes below them. To look in a folder that git ignores, give it as path.]",
    };
  },
});

/** A pattern that starts with `/`, `~/` or `../` names its own folder, which guardrails must see. */
function locate(
  { pattern: given, path }: z.infer<typeof parameters>,
  context: ToolContext,
): { root: string; pattern: string } {
  const dir = context.workspace.resolvePath(path);
  const pattern = given.replace(/^\$(HOME|\{HOME\})\//, "~/");
  const folder = /^(?=\/|~\/|\.\.\/)[^*?[{]*\//.exec(pattern)?.[0];
  if (!folder) return { root: dir, pattern };
  return {
    root: context.workspace.resolvePath(folder, dir),
    pattern: `./${pattern.slice(folder.length)}`,
  };
}
