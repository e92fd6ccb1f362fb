import type { SessionEvent } from "../../contract/events.ts";
import type { ToolCall } from "../../contract/messages.ts";
import { Refusal } from "../../contract/refusal.ts";
import type { Command, Feature, LiveSession, TurnRun } from "../../engine/feature.ts";
import { mayApprove } from "../../session/permissions.ts";
import { BUILT_IN_TOOLS } from "../../tools/built-in-tools.ts";
import type { PreparedCall } from "../../tools/tool.ts";
import type { Owner } from "../../workspace/snapshots/place.ts";
import { ChangeHistory, type TurnHistory } from "./history.ts";
import { createOwner } from "./owner.ts";
import type { TurnRecorder } from "./recorder.ts";
import type { RestoreMode } from "./restore-files.ts";

/** Records what each turn changes in the user's files, and has `/diff`, `/rollback` and `/redo`. */
export function changes(session: LiveSession): Feature {
  return new Changes(session);
}

class Changes implements Feature {
  private readonly history = new ChangeHistory();
  private active?: { run: TurnRun; recorder: TurnRecorder };

  constructor(private readonly session: LiveSession) {}

  commands(): Command[] {
    return [this.createDiffCommand(), this.createCommand("rollback"), this.createCommand("redo")];
  }

  fold(event: SessionEvent): void {
    this.history.fold(event);

    const { running } = this.history;
    if (running) running.tokensBefore ??= this.session.state.context.used;
  }

  opened(): void {
    this.session.listen(({ type, turn_id }) => {
      if (!this.active) return;
      const { run, recorder } = this.active;

      if (type === "turn.ended" && turn_id === run.id) this.active = undefined;
      else if (type === "question.asked") recorder.expectPause(run, { isCertain: true });
      else if (ENDS_ACTIVITY.has(type)) recorder.expectPause(run, { isCertain: false });
    });
  }

  awake(): boolean {
    return this.active?.recorder.isBusy ?? false;
  }

  async beforeTool(run: TurnRun, call: ToolCall, prepared: PreparedCall): Promise<void> {
    const turn = this.history.turns.get(run.id);
    if (!turn || !this.history.mayChangeFiles(call.name)) return;

    const recorder = await this.getRecorder(run, turn);
    const { writes, command } = prepared.effects;
    const isFileTool = writes?.length && !command && BUILT_IN_TOOLS.includes(call.name);

    if (isFileTool) await recorder.beforeWrite(run, call.id, writes);
    else await recorder.beforeCommand(run);
  }

  async afterTool(run: TurnRun, call: ToolCall): Promise<undefined> {
    if (!this.history.mayChangeFiles(call.name)) return;
    await this.active?.recorder.afterCall(run, call.id);
  }

  async beforeEnd(run: TurnRun): Promise<void> {
    const turn = this.history.turns.get(run.id);
    if (turn?.record) await (await this.getRecorder(run, turn)).end(run);
  }

  /** Snapshots are loaded on first use, so a turn that changes nothing does not pay for them. */
  private async getRecorder(run: TurnRun, turn: TurnHistory): Promise<TurnRecorder> {
    const { TurnRecorder } = await import("./recorder.ts");

    const known = this.active?.recorder.turn === turn ? this.active.recorder : undefined;
    const recorder = known ?? new TurnRecorder(this.session, this.getOwner(), turn);
    this.active = { run, recorder };
    return recorder;
  }

  private getOwner(): Owner {
    const { state, config, workspace } = this.session;
    const { env, sandbox: policy } = workspace;
    return createOwner(state, { stateDir: config.paths.state, env, policy });
  }

  private createDiffCommand(): Command {
    return {
      name: "diff",

      run: async ({ args }) => {
        const { describeChanges } = await import("./diff-command.ts");
        const { session, history } = this;
        return describeChanges({ state: session.state, history, owner: this.getOwner() }, args);
      },
    };
  }

  private createCommand(name: "rollback" | "redo"): Command {
    return {
      name,
      takesTurn: true,

      check(args, by) {
        // Like !CMD, it writes files that no guardrail is asked about.
        if (parseMode(name, args) === "conversation" || mayApprove(by)) return;

        const cause = `Restoring files needs the scope approve, which "${by.token}" lacks.`;
        throw new Refusal("forbidden", `${cause} /${name} conversation leaves the files.`);
      },

      run: async ({ args, by, turnId }) => {
        const { session, history } = this;
        const commands = await import("./commands.ts");

        const mode = parseMode(name, args);
        const owner = this.getOwner();
        return commands[name]({ session, history, owner, mode, by, command: turnId });
      },
    };
  }
}

const ENDS_ACTIVITY: ReadonlySet<string> = new Set([
  "tool.finished",
  "check.finished",
  "task.ended",
  "delegate.reported",
]);

function parseMode(name: string, args: string): RestoreMode {
  const word = args.toLowerCase();
  if (word === "") return "all";
  if (word === "partial" || word === "conversation") return word;

  const partial = `/${name} partial to pass over the files that cannot be restored`;
  const conversation = `/${name} conversation to leave the files`;
  throw new Refusal("invalid_request", `Use /${name}, ${partial}, or ${conversation}.`);
}
