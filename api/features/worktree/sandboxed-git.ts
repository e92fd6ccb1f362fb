// A sandboxed session commits in a private git folder. This keeps its branch there and in the
// user's repository in step, around each turn.
import { messageOf } from "../../base/errors.ts";
import { withTimeLimit } from "../../base/time-limit.ts";
import type { SessionEvent } from "../../contract/events.ts";
import type { ToolCall } from "../../contract/messages.ts";
import type { Feature, LiveSession, TurnRun } from "../../engine/feature.ts";
import { turnNote } from "../../session/turn-events.ts";
import { takeOutput } from "../../tools/command-output.ts";
import { saveCommitAtTurn } from "../../workspace/worktrees/private-git/layout.ts";
import { getSessionRecord } from "../../workspace/worktrees/record.ts";

const SCRIPT_TIMEOUT_SECONDS = 120;
const MAX_ERROR_CHARACTERS = 1000;

export function sandboxedGit(session: LiveSession): Feature {
  return new SandboxedGit(session);
}

class SandboxedGit implements Feature {
  /** A delegate has reported since the last sync, and may have a branch to merge. */
  private hasNewBranch = false;

  constructor(private readonly session: LiveSession) {}

  fold({ type }: SessionEvent): void {
    if (type === "delegate.reported") this.hasNewBranch = true;
  }

  /** The model is told of a problem here, where it can still act on it. */
  async beforeTurn(run: TurnRun): Promise<void> {
    if (this.session.state.setup.worktree) await this.session.synced();

    const problem = await this.sync(run);
    if (problem && run.fresh) run.commit([turnNote(run.id, problem)]);
  }

  async beforeStep(run: TurnRun): Promise<void> {
    if (!this.hasNewBranch) return;

    if (this.session.state.setup.worktree) await this.session.synced();
    await this.sync(run);
  }

  /** A delegate's worktree starts from the commits that the user's repository has. */
  async beforeTool(run: TurnRun, call: ToolCall): Promise<void> {
    if (call.name === "delegate" && call.arguments.worktree) await this.sync(run);
  }

  afterShellCommand(run: TurnRun): Promise<void> {
    return this.beforeEnd(run);
  }

  async beforeEnd(run: TurnRun): Promise<void> {
    const text = await this.sync(run);
    if (!text) return;

    run.commit([{ type: "notice", turn_id: run.id, code: "branch_behind", level: "warn", text }]);
  }

  /** Returns what went wrong, if anything. The commits are safe, and the next sync tries again. */
  private async sync(run: TurnRun): Promise<string | undefined> {
    const { state, workspace } = this.session;
    const record = state.setup.sandbox === "workspace" && getSessionRecord(state.setup);
    this.hasNewBranch = false;
    if (!record) return undefined;

    try {
      const { syncPrivateGit } = await import("../../workspace/worktrees/private-git/sync.ts");
      const runInside = (script: string): Promise<void> => this.runInside(script, record.path);

      const { commit, problem } = await syncPrivateGit({ record, env: workspace.env, runInside });
      saveCommitAtTurn(record, run.id, commit);
      return problem;
    } catch (error) {
      return `${record.branch} could not be brought out of the sandbox: ${messageOf(error)}`;
    }
  }

  /** A canceled turn's commits are taken too, so only the session's release stops this. */
  private async runInside(script: string, cwd: string): Promise<void> {
    const { workspace, released, sessionDir } = this.session;
    released.throwIfAborted();

    const running = workspace.startCommand(script, cwd);
    await withTimeLimit(SCRIPT_TIMEOUT_SECONDS, released, () => running.done).catch(() =>
      running.stop(),
    );

    const { exitCode } = await running.done;
    const { text } = await takeOutput(running, sessionDir, MAX_ERROR_CHARACTERS);
    if (exitCode !== 0) throw new Error(text.trim() || "git was stopped.");
  }
}
