import { messageOf } from "../../base/errors.ts";
import { unlessAborted, withTimeLimit } from "../../base/time-limit.ts";
import type { SessionEvent } from "../../contract/events.ts";
import type { SlashCommand } from "../../contract/sessions.ts";
import { BUILT_IN_COMMANDS } from "../../contract/slash-commands.ts";
import type { Command, TurnRun } from "../../engine/feature.ts";
import type { Tool } from "../../tools/tool.ts";
import { commandHooks } from "./command-hooks.ts";
import { type Engine, invoke } from "./context.ts";
import type { FoundPlugins } from "./find-plugins.ts";
import { HOOK_SECONDS, type RegisteredHook } from "./hooks.ts";
import { listCommands } from "./list-commands.ts";
import { type PluginSource, type Problem, pluginSources } from "./plugin-sources.ts";
import { pluginTool } from "./plugin-tool.ts";
import type { ProblemNotices } from "./problem-notices.ts";
import { markedSection } from "./prompt-marks.ts";
import { Registration } from "./registration.ts";
import { TurnHooks } from "./turn-hooks.ts";

/** For all that is left when the session is let go: its next message waits for this. */
const CLOSING_MS = 5000;

interface Loaded {
  source: PluginSource;
  added: Registration;
  tools: Tool[];
}

/** One session's plugins and command hooks. A plugin that fails to load or to set up adds nothing at all. */
export class Plugins {
  readonly turns: TurnHooks;
  private loaded: Loaded[] = [];
  private fromConfig: RegisteredHook[] = [];
  /** They stand in for what is required and did not load. */
  private readonly denials: RegisteredHook[] = [];
  /** Set-up, and the hooks that run between turns. A turn waits for them. */
  private pending: Promise<unknown> = Promise.resolve();
  private ready: Promise<unknown> = Promise.resolve();
  private readonly closing = new AbortController();

  constructor(
    private readonly engine: Engine,
    private readonly notices: ProblemNotices,
    /** Listed with the plugins' commands, which cannot take their names. */
    private readonly otherCommands: SlashCommand[],
  ) {
    this.turns = new TurnHooks(engine, () => [
      ...this.denials,
      ...this.loaded.flatMap(({ added }) => added.hooks),
      ...this.fromConfig,
    ]);
  }

  async open(found: FoundPlugins): Promise<void> {
    const { session } = this.engine;
    const report = (problem: Problem): void => this.report(problem);
    this.fromConfig = commandHooks(session, report);
    for (const source of pluginSources(session, found, report)) await this.load(source);
    const slow = this.loaded.some(({ added }) => added.setups.length > 0);
    if (slow) this.listCommands();
    const resumed = session.state.turns.length > 0;
    this.ready = this.later(async () => {
      await Promise.all(this.loaded.map((plugin) => this.setUp(plugin)));
      if (!session.released.aborted) this.listCommands();
    });
    if (!slow) await this.ready;
    this.later(() =>
      this.turns.tell("session_start", { resumed }, { key: "start", signal: this.closing.signal }),
    );
    this.followEndings();
  }

  /** An answered turn's hooks have run before its end, where they can still change the answer. */
  private followEndings(): void {
    const { session } = this.engine;
    const modelTurn = (): string | undefined =>
      session.state.turn?.isCommand ? undefined : session.state.turn?.id;
    let running = modelTurn();
    session.listen((event: SessionEvent) => {
      if (event.type === "turn.started") running = event.is_command ? undefined : event.turn_id;
      if (event.type !== "turn.ended" || event.turn_id !== running || event.status === "answered")
        return;
      const occasion = { key: "end", signal: this.closing.signal };
      this.later(() => this.turns.tell("after_turn", { status: event.status }, occasion));
    });
  }

  private later(work: () => Promise<void>): Promise<unknown> {
    const { log, state } = this.engine.session;
    this.pending = this.pending
      .then(work)
      .catch((error) => log.warn({ session: state.id, err: error }, "hooks cut short"));
    return this.pending;
  }

  private report({ text, required }: Problem): void {
    const told = required
      ? `${text} It is required, so tool calls are denied until it is mended.`
      : text;
    if (required) {
      const deny = `${text} Mend it, then restart the session.`;
      const names = { plugin: "chi", rule: "required-plugin" };
      this.denials.push({
        name: "before_tool_call",
        ...names,
        required,
        timeout: HOOK_SECONDS,
        run: () => ({ deny }),
      });
    }
    this.notices.tell(told);
  }

  private fail({ name, place, required }: PluginSource, error: unknown): void {
    const { log, state } = this.engine.session;
    log.warn({ session: state.id, plugin: name, err: error }, "plugin not loaded");
    this.report({
      text: `The plugin ${name} (${place}) is not loaded: ${messageOf(error)}`,
      required,
    });
  }

  private isTaken(name: string): boolean {
    return (
      this.engine.session.tools().has(name) ||
      [...BUILT_IN_COMMANDS, ...this.otherCommands].some(
        (command) => `/${command.name}` === name,
      ) ||
      this.loaded.some(({ added }) => added.has(name))
    );
  }

  private async load(source: PluginSource): Promise<void> {
    const added = new Registration(source.name, source.required, (name) => this.isTaken(name));
    try {
      const twin = this.loaded.find((plugin) => plugin.source.name === source.name);
      if (twin) throw new Error(`${twin.source.place} has the same name.`);
      const chi = added.api(source.settings());
      await withTimeLimit(HOOK_SECONDS, undefined, async () => (await source.load())(chi));
      this.loaded.push({ source, added, tools: [] });
    } catch (error) {
      added.closed = true;
      this.fail(source, error);
    }
  }

  private async setUp(plugin: Loaded): Promise<void> {
    const { added, source } = plugin;
    const signal = this.engine.session.released;
    try {
      for (const setup of added.setups)
        await invoke(this.engine, setup, { key: "setup", signal }, setup.work);
      added.closed = true;
      plugin.tools = await Promise.all(added.tools.map((tool) => pluginTool(this.engine, tool)));
    } catch (error) {
      added.closed = true;
      this.loaded = this.loaded.filter((other) => other !== plugin);
      if (!signal.aborted) this.fail(source, error);
    }
  }

  private listCommands(): void {
    const own = this.loaded
      .flatMap(({ added }) => added.commands)
      .map(({ name, args = "", summary }) => ({ name, usage: `/${name} ${args}`.trim(), summary }));
    listCommands(this.engine.session, [...own, ...this.otherCommands]);
  }

  tools(): Tool[] {
    return this.loaded.flatMap(({ tools }) => tools);
  }

  commands(): Command[] {
    return this.loaded.flatMap((plugin) =>
      plugin.added.commands.map((command) => ({
        name: command.name,
        takesTurn: !command.anytime,
        run: async ({ args, turnId, signal }) => {
          await unlessAborted(this.ready, signal);
          if (!this.loaded.includes(plugin))
            throw new Error(`The plugin ${command.plugin} failed to set up.`);
          const occasion = { turnId, key: `command:${turnId}`, signal };
          return String(
            (await invoke(this.engine, command, occasion, (context) =>
              command.run(args, context),
            )) ?? "",
          );
        },
      })),
    );
  }

  promptSection(): string | undefined {
    return markedSection(this.loaded.flatMap(({ added }) => added.sections));
  }

  awake(): boolean {
    return this.turns.unrepeatable > 0;
  }

  async beforeTurn(run: TurnRun): Promise<void> {
    await unlessAborted(this.pending, run.signal);
    await this.turns.beforeTurn(run);
  }

  async close(): Promise<void> {
    const timer = setTimeout(
      () => this.closing.abort(new Error("The session has been let go.")),
      CLOSING_MS,
    );
    await this.later(() =>
      this.turns.tell("session_end", {}, { key: "close", signal: this.closing.signal }),
    );
    clearTimeout(timer);
  }
}
