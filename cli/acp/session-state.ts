// What an editor shows beside the conversation: pickers, commands, the plan and the context's size.
import type {
  PlanEntry,
  SessionConfigOption,
  SessionUpdate,
  SetSessionConfigOptionRequest,
} from "@agentclientprotocol/sdk";
import type { Chi, ChiEvent, Schemas, Session } from "chi-sdk";
import { THINKING_LEVELS } from "../turns/setting-choices.ts";
import type { Editor } from "./editor.ts";
import { invalidParams } from "./errors.ts";

type Model = Schemas["Model"];

/** Keeps the editor's picture of one session's state current. */
export class SessionState {
  readonly #path: { id: string };

  constructor(
    private readonly chi: Chi,
    private readonly editor: Editor,
    private readonly models: Model[],
    private readonly signal: AbortSignal,
  ) {
    this.#path = { id: editor.sessionId };
    editor.rememberState(describePlan([]));
  }

  /** Returns the pickers for a response, from which the editor then knows them. */
  presentOptions(session: Session): SessionConfigOption[] {
    const configOptions = listOptions(session, this.models);
    this.editor.rememberState({ sessionUpdate: "config_option_update", configOptions });
    return configOptions;
  }

  /** Applies a picker's choice, and returns the pickers. */
  async setOption(request: SetSessionConfigOptionRequest): Promise<SessionConfigOption[]> {
    const input = { path: this.#path, body: toSessionChange(request) };
    return this.presentOptions(await this.chi.call("patch", "/v1/sessions/{id}", input));
  }

  /** Sends all that the editor does not know yet. */
  async sendAll(session: Session): Promise<void> {
    await this.#sendSettings(session);
    await this.#sendContext(session);
    await this.#sendCommands();
  }

  /** Sends what a live event has changed. */
  async apply(event: ChiEvent): Promise<void> {
    switch (event.type) {
      case "message.added": {
        const { message, window_tokens } = event;
        if (!message.usage) return;

        const used_tokens = message.usage.input_tokens + message.usage.output_tokens;
        return this.#sendUsage({ used_tokens, window_tokens });
      }

      case "session.updated":
        return this.#sendSettings(await this.#readSession());

      case "plan.updated":
        return this.editor.sendState(describePlan(event.plan));

      // A rollback also takes the plan back.
      case "context.rewritten":
        return this.#sendContext(await this.#readSession());

      // A turn may have loaded plugins, or written a skill.
      case "turn.ended":
        return this.#sendCommands();
    }
  }

  #readSession(): Promise<Session> {
    const input = { path: this.#path, signal: this.signal, patience: Infinity };
    return this.chi.call("get", "/v1/sessions/{id}", input);
  }

  async #sendSettings(session: Session): Promise<void> {
    const { editor } = this;
    const { title } = session;

    const configOptions = listOptions(session, this.models);
    await editor.sendState({ sessionUpdate: "config_option_update", configOptions });
    if (title) await editor.sendState({ sessionUpdate: "session_info_update", title });
  }

  async #sendContext({ plan = [], context }: Session): Promise<void> {
    await this.editor.sendState(describePlan(plan));
    await this.#sendUsage(context);
  }

  async #sendUsage({ used_tokens: used, window_tokens: size }: Session["context"]): Promise<void> {
    if (size) await this.editor.sendState({ sessionUpdate: "usage_update", used, size });
  }

  async #sendCommands(): Promise<void> {
    const input = { path: this.#path, signal: this.signal, patience: Infinity };

    const commands: Array<Schemas["SlashCommand"]> = [];
    for await (const command of this.chi.list("/v1/sessions/{id}/commands", input)) {
      commands.push(command);
    }
    await this.editor.sendState(describeCommands(commands));
  }
}

function describePlan(plan: Array<Schemas["PlanStep"]>): SessionUpdate {
  const entries = plan.map(
    ({ step, status }): PlanEntry => ({
      content: step,
      priority: "medium",
      status: status === "in_progress" || status === "completed" ? status : "pending",
    }),
  );
  return { sessionUpdate: "plan", entries };
}

function describeCommands(commands: Array<Schemas["SlashCommand"]>): SessionUpdate {
  const availableCommands = commands.map(({ name, usage, summary }) => {
    const hint = usage.replace(/^\S+\s*/, "");
    return { name, description: summary, input: hint ? { hint } : undefined };
  });
  return { sessionUpdate: "available_commands_update", availableCommands };
}

function listOptions(session: Session, models: Model[]): SessionConfigOption[] {
  const thinking: SessionConfigOption = {
    type: "select",
    id: "thinking",
    name: "Thinking",
    category: "thought_level",
    currentValue: session.thinking ?? "default",
    options: THINKING_LEVELS.map((level) => ({ value: level, name: level })),
  };

  const current = session.model ?? models.find((model) => model.default)?.id;
  if (current === undefined) return [thinking];

  // A host that is down lists no models, and the session's own must still be among the choices.
  const ids = new Set([...models.map(({ id }) => id), current]);
  const model: SessionConfigOption = {
    type: "select",
    id: "model",
    name: "Model",
    category: "model",
    currentValue: current,
    options: [...ids].map((id) => ({ value: id, name: id })),
  };
  return [model, thinking];
}

function toSessionChange({
  configId,
  value,
}: SetSessionConfigOptionRequest): Schemas["UpdateSessionRequest"] {
  if (configId === "model") {
    if (typeof value === "string") return { model: value };
    throw invalidParams("The option model takes a model's name.");
  }

  if (configId === "thinking") {
    const thinking = THINKING_LEVELS.find((level) => level === value);
    if (thinking) return { thinking };
    throw invalidParams(`The option thinking takes one of: ${THINKING_LEVELS.join(", ")}.`);
  }

  throw invalidParams(`There is no option "${configId}". The options are model and thinking.`);
}
