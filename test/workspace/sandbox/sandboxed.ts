// A sandboxed workspace in this process, with no server: the cheapest way to run many commands.
import { readFileSync } from "node:fs";
import { onTestFinished } from "vitest";
import { Config } from "../../../api/config/schema.ts";
import { Workspace } from "../../../api/workspace/workspace.ts";

export function openSandbox(
  ws,
  { setup = {}, sandbox = {}, env = {}, dir = ws.dir, sessionDir = ws.sessionDir } = {},
) {
  const workspace = new Workspace({
    sessionDir,
    getDir: () => dir,
    getEnv: () => ({ ...ws.env, ...env }),
    getSetup: () => ({ sandbox: "workspace", ...setup }),
    getConfig: () => Config.parse({ sandbox }),
  });
  onTestFinished(() => workspace.close());

  async function run(command: string) {
    const running = workspace.startCommand(command);
    const exit = await running.done;
    return { ...exit, text: readFileSync(running.keepOutputInFile(), "utf8") };
  }

  return { workspace, run, print: async (command: string) => (await run(command)).text };
}
