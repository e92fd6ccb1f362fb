import { stat } from "node:fs/promises";
import { join } from "node:path";
import * as z from "zod";
import { explainingErrors, shownPath, toolPath } from "../workspace/paths.ts";
import { fitLines } from "./cut-output.ts";
import { ripgrep, SEARCH_SECONDS } from "./ripgrep.ts";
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
    if (!(await explainingErrors(root, context, () => stat(root))).isDirectory()) {
      throw new Error(`${root} is not a folder. Give a folder as path, or leave it out.`);
    }
    // Not ripgrep's own --glob, which overrides .gitignore.
    const matches = (await import("./glob-matcher.ts")).globMatcher(pattern);
    const found: string[] = [];
    const { timedOut, complaint } = await explainingErrors(root, context, () =>
      ripgrep(["--files"], root, context, /([^\0]*)\0/gy, ([, path = ""]) => {
        if (matches(path)) found.push(shownPath(join(root, path), context.dir));
        return found.length <= MAX_FILES;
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
  const dir = toolPath(path, context);
  const pattern = given.replace(/^\$(HOME|\{HOME\})\//, "~/");
  const folder = /^(?=\/|~\/|\.\.\/)[^*?[{]*\//.exec(pattern)?.[0];
  if (!folder) return { root: dir, pattern };
  return {
    root: toolPath(folder, { dir, env: context.env }),
    pattern: `./${pattern.slice(folder.length)}`,
  };
}
