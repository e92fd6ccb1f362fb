import { messageOf } from "../../base/errors.ts";
import type { Message, ToolCall } from "../../contract/messages.ts";
import { Refusal } from "../../contract/refusal.ts";
import type { AnswerReview, CallReview, LiveSession, TurnRun } from "../../engine/feature.ts";
import type { TurnEnding } from "../../session/turn-events.ts";
import type { ToolResult } from "../../tools/tool.ts";
import { type HookResult, parseHookResult, type RegisteredHook } from "./hooks.ts";
import type { Call, HookEvents, HookName } from "./plugin.ts";
import { type CallSite, runPluginCode, toPluginMessage } from "./plugin-context.ts";

function createSite(run: TurnRun, key: string): CallSite {
  return { turnId: run.id, key, signal: run.signal };
}

/** Runs the hooks for each point of a session, one at a time, and applies what they return. */
export class HookDispatcher {
  /** How many dispatches are running at a point that a woken turn would not come back to. */
  private unrepeatableCount = 0;

  constructor(
    private readonly session: LiveSession,
    private readonly listHooks: () => RegisteredHook[],
  ) {}

  /** Whether a running hook's work would be lost if the session went to sleep. */
  get mustStayAwake(): boolean {
    return this.unrepeatableCount > 0;
  }

  /** Runs hooks whose results change nothing. */
  emit<Name extends HookName>(name: Name, event: HookEvents[Name], site: CallSite): Promise<void> {
    return this.keepAwake(async () => {
      for (const hook of this.getHooks(name)) await this.runHook(hook, event, site);
    });
  }

  async beforeTurn(run: TurnRun): Promise<void> {
    const { promptId } = run.turn;
    const last = this.session.conversation.messages.findLast(
      (message) => message.role === "assistant" || message.id === promptId,
    );
    // A turn that wakes has passed this point if the model has replied in it.
    if (last?.id !== promptId) return;

    await this.requireConsent("before_turn", { prompt: last.text }, createSite(run, "turn"));
  }

  async beforeStep(run: TurnRun): Promise<void> {
    const key = `step:${this.session.state.totals.steps}`;
    const site = { ...createSite(run, key), beforeRequest: true };
    await this.requireConsent("before_generation", { step: run.turn.steps + 1 }, site);
  }

  async afterReply(run: TurnRun, reply: Message): Promise<void> {
    const event = { step: run.turn.steps + 1, reply: toPluginMessage(reply) };
    await this.emit("after_generation", event, createSite(run, `reply:${reply.id}`));
  }

  reviewAnswer(run: TurnRun, { status, text }: TurnEnding): Promise<AnswerReview | undefined> {
    return this.keepAwake(async () => {
      if (status !== "answered") return undefined;

      const site = createSite(run, `answer:${this.session.state.totals.steps}`);
      let answer = text;
      for (const hook of this.getHooks("after_turn")) {
        const result = await this.runHook(hook, { status, answer }, site);
        answer = result.answer ?? answer;
      }
      return { kind: "accept", ending: { text: answer } };
    });
  }

  /**
   * Hooks that saw a call before another rewrote it judge it again, as it will run. They cannot
   * rewrite it in that second round.
   */
  async reviewCall(run: TurnRun, original: ToolCall): Promise<CallReview> {
    const hooks = this.getHooks("before_tool_call");
    const review: CallReview = {};
    let call: Call = { name: original.name, arguments: original.arguments };

    const judge = async (hook: RegisteredHook, round: string): Promise<HookResult> => {
      const result = await this.runHook(hook, { call }, createSite(run, `${round}:${original.id}`));
      if (result.deny) review.deny = { rule: hook.rule, reason: result.deny };
      if (result.ask) review.ask ??= { rule: hook.rule, reason: result.ask };
      return result;
    };

    let mustJudgeAgain: RegisteredHook[] = [];
    for (const [index, hook] of hooks.entries()) {
      const { rewrite } = await judge(hook, "call");
      if (review.deny) return review;

      const next = { ...call, ...rewrite };
      if (JSON.stringify(next) !== JSON.stringify(call)) mustJudgeAgain = hooks.slice(0, index);
      call = next;
    }

    for (const hook of mustJudgeAgain) {
      await judge(hook, "rewritten");
      if (review.deny) break;
    }
    return { ...review, call };
  }

  afterTool(run: TurnRun, finished: ToolCall, result: ToolResult): Promise<ToolResult> {
    return this.keepAwake(async () => {
      const call = { name: finished.name, arguments: finished.arguments };
      const site = createSite(run, `result:${finished.id}`);

      let { text } = result;
      for (const hook of this.getHooks("after_tool_call")) {
        const event = { call, result: { text, error: result.error === true } };
        try {
          const returned = await this.runHook(hook, event, site);
          text = returned.text ?? text;
        } catch (error) {
          // The call has run, so its result must be logged even if the turn is interrupted here.
          if (!run.signal.aborted) throw error;
        }
      }
      return { ...result, text };
    });
  }

  private getHooks(name: HookName): RegisteredHook[] {
    return this.listHooks().filter((hook) => hook.name === name);
  }

  private async keepAwake<T>(work: () => Promise<T>): Promise<T> {
    this.unrepeatableCount++;
    try {
      return await work();
    } finally {
      this.unrepeatableCount--;
    }
  }

  /** Runs hooks until one denies, which throws. */
  private async requireConsent<Name extends HookName>(
    name: Name,
    event: HookEvents[Name],
    site: CallSite,
  ): Promise<void> {
    for (const hook of this.getHooks(name)) {
      const { deny } = await this.runHook(hook, event, site);
      if (deny) throw new Refusal("forbidden", `Denied by ${hook.rule}: ${deny}`);
    }
  }

  /** A failure is a notice, and for a required hook a denial too. Only an interruption throws. */
  private async runHook(
    hook: RegisteredHook,
    event: HookEvents[HookName],
    site: CallSite,
  ): Promise<HookResult> {
    // A hook may act on what has only just been committed.
    await this.session.synced();

    try {
      const returned = await runPluginCode(this.session, hook, site, (context) =>
        hook.run(structuredClone(event), context),
      );
      return parseHookResult(hook.name, returned);
    } catch (error) {
      site.signal?.throwIfAborted();
      this.reportFailure(hook, site, error);
      return hook.required ? { deny: `This required hook failed: ${messageOf(error)}` } : {};
    }
  }

  private reportFailure(hook: RegisteredHook, { turnId }: CallSite, error: unknown): void {
    const { session } = this;
    const text = `The ${hook.name} hook ${hook.rule} failed: ${messageOf(error)}`;
    session.log.warn({ session: session.state.id, err: error }, text);
    if (session.released.aborted) return;

    session.commit([{ type: "notice", turn_id: turnId, code: "hook_failed", text, level: "warn" }]);
  }
}
