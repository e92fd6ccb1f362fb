// The facts that a model would otherwise spend its first calls on, or get wrong.
import type { LiveSession } from "../../engine/feature.ts";
import { getOutputLimit } from "../../tools/cut-output.ts";
import { readBranch } from "../../workspace/repository.ts";

/** Returns a line each for the folder, the system, the branch and the limits. */
export function describeSurroundings(session: LiveSession): string {
  const branch = findBranch(session);

  const lines = [
    `Folder: ${session.workspace.dir}`,
    `System: ${process.platform}`,
    branch && `Git branch at the start: ${branch}`,
    `Limits: ${listLimits(session).join("; ")}`,
  ];
  return lines.filter(Boolean).join("\n");
}

/** Returns a date as the machine's own clock shows it, with that clock's distance from UTC. */
export function formatLocalDate(date: Date): string {
  const offsetMinutes = -date.getTimezoneOffset();
  const day = new Date(date.getTime() + offsetMinutes * 60_000).toISOString().slice(0, 10);
  const distance = new Date(Math.abs(offsetMinutes) * 60_000).toISOString().slice(11, 16);

  return `${day} (local time, UTC${offsetMinutes < 0 ? "-" : "+"}${distance})`;
}

/** A session in a worktree is told its branch with the rules for it. */
function findBranch({ state, workspace }: LiveSession): string | undefined {
  const repository = workspace.findRepository();
  if (!repository || state.setup.worktree) return undefined;
  if (workspace.sandbox && !workspace.sandbox.mayRead(repository.common)) return undefined;

  return readBranch(repository);
}

function listLimits({ config, state }: LiveSession): string[] {
  const settings = config.latest();
  const budget = Object.entries(state.setup.budget ?? {}).map((entry) => entry.join(" "));

  const limits = [
    `${settings.turn.max_iterations} steps a turn`,
    `a command times out after ${settings.execute.timeout_sec} s by default`,
    `output is cut at ${getOutputLimit(settings)} characters`,
  ];
  if (budget.length > 0) limits.push(`a budget for each turn of ${budget.join(", ")}`);
  return limits;
}
