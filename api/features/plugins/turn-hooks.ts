import type { Message, ToolCall } from "../../contract/messages.ts";
import { Refusal } from "../../contract/refusal.ts";
import type { AnswerReview, CallReview, TurnRun } from "../../engine/feature.ts";
import type { TurnEnding } from "../../session/turn-events.ts";
import type { ToolResult } from "../../tools/tool.ts";
import { type Engine, type Occasion, publicMessage } from "./context.ts";
import { type RegisteredHook, runHook } from "./hooks.ts";
import type { Call, HookEvents, HookName } from "./plugin.ts";

const during = (run: TurnRun, key: string): Occasion => ({
  turnId: run.id,
  key,
  signal: run.signal,
});

/** The points of a session at which hooks run, and what their results do there. */
export class TurnHooks {
  /** Hooks that are running at a point which a woken turn would not come back to. */
  unrepeatable = 0;

  constructor(
    private readonly engine: Engine,
    private readonly hooks: () => RegisteredHook[],
  ) {}

  private named(name: HookName): RegisteredHook[] {
    return this.hooks().filter((hook) => hook.name === name);
  }

  private async stayingAwake<T>(work: () => Promise<T>): Promise<T> {
    this.unrepeatable++;
    return work().finally(() => this.unrepeatable--);
  }

  /** Runs hooks whose results change nothing. */
  tell<Name extends HookName>(
    name: Name,
    event: HookEvents[Name],
    occasion: Occasion,
  ): Promise<void> {
    return this.stayingAwake(async () => {
      for (const hook of this.named(name)) await runHook(this.engine, hook, event, occasion);
    });
  }

  private async permit<Name extends HookName>(
    name: Name,
    event: HookEvents[Name],
    occasion: Occasion,
  ): Promise<void> {
    for (const hook of this.named(name)) {
      const { deny } = await runHook(this.engine, hook, event, occasion);
      if (deny) throw new Refusal("forbidden", `Denied by ${hook.rule}: ${deny}`);
    }
  }

  async beforeTurn(run: TurnRun): Promise<void> {
    const { conversation } = run.session;
    const { promptId } = run.turn;
    const last = conversation.messages.findLast(
      (message) => message.role === "assistant" || message.id === promptId,
    );
    // A turn that wakes has passed this point if the model has replied in it.
    if (last?.id === promptId)
      await this.permit("before_turn", { prompt: last.text }, during(run, "turn"));
  }

  beforeStep(run: TurnRun): Promise<void> {
    const occasion = {
      ...during(run, `step:${run.session.state.totals.steps}`),
      beforeRequest: true,
    };
    return this.permit("before_generation", { step: run.turn.steps + 1 }, occasion);
  }

  async afterReply(run: TurnRun, reply: Message): Promise<void> {
    const event = { step: run.turn.steps + 1, reply: publicMessage(reply) };
    await this.tell("after_generation", event, during(run, `reply:${reply.id}`));
  }

  reviewAnswer(run: TurnRun, { status, text }: TurnEnding): Promise<AnswerReview | undefined> {
    return this.stayingAwake(async () => {
      if (status !== "answered") return undefined;
      const occasion = during(run, `answer:${run.session.state.totals.steps}`);
      let answer = text;
      for (const hook of this.named("after_turn")) {
        answer = (await runHook(this.engine, hook, { status, answer }, occasion)).answer ?? answer;
      }
      return { ending: { text: answer } };
    });
  }

  /** Hooks that saw a call before it was rewritten judge it again as it will run; they cannot rewrite it twice. */
  async reviewCall(run: TurnRun, made: ToolCall): Promise<CallReview> {
    const hooks = this.named("before_tool_call");
    const review: CallReview = {};
    let call: Call = { name: made.name, arguments: made.arguments };
    const judge = async (
      hook: RegisteredHook,
      round: string,
    ): Promise<Partial<Call> | undefined> => {
      const occasion = during(run, `${round}:${made.id}`);
      const { deny, ask, rewrite } = await runHook(this.engine, hook, { call }, occasion);
      if (deny) review.deny = { rule: hook.rule, reason: deny };
      if (ask) review.ask ??= { rule: hook.rule, reason: ask };
      return rewrite;
    };
    let outdated: RegisteredHook[] = [];
    for (const [index, hook] of hooks.entries()) {
      const next = { ...call, ...(await judge(hook, "call")) };
      if (review.deny) return review;
      if (JSON.stringify(next) !== JSON.stringify(call)) outdated = hooks.slice(0, index);
      call = next;
    }
    for (const hook of outdated) if (!review.deny) await judge(hook, "rewritten");
    return { ...review, call };
  }

  afterTool(run: TurnRun, made: ToolCall, result: ToolResult): Promise<ToolResult> {
    return this.stayingAwake(async () => {
      const call = { name: made.name, arguments: made.arguments };
      let { text } = result;
      for (const hook of this.named("after_tool_call")) {
        // The call has run, so its result must be logged even when the turn is interrupted here.
        try {
          const event = { call, result: { text, error: result.error === true } };
          text =
            (await runHook(this.engine, hook, event, during(run, `result:${made.id}`))).text ??
            text;
        } catch (error) {
          if (!run.signal.aborted) throw error;
        }
      }
      return { ...result, text };
    });
  }
}
