import { messageOf } from "../../base/errors.ts";
import { unlessAborted, withTimeLimit } from "../../base/time-limit.ts";
import type { SlashCommand } from "../../contract/sessions.ts";
import { BUILT_IN_COMMANDS } from "../../contract/slash-commands.ts";
import type { Command, LiveSession, TurnRun } from "../../engine/feature.ts";
import type { Tool } from "../../tools/tool.ts";
import type { ProblemNotices } from "../extensions/problem-notices.ts";
import { createCommandHooks } from "./command-hooks.ts";
import type { FoundPlugins } from "./find-plugins.ts";
import { HookDispatcher } from "./hook-dispatcher.ts";
import { HOOK_TIMEOUT_SECONDS, type RegisteredHook, type SetupProblem } from "./hooks.ts";
import { formatPluginSection, syncCommands } from "./log-sync.ts";
import type { HookEvents, HookName } from "./plugin.ts";
import { getModelTurnId, runPluginCode } from "./plugin-context.ts";
import { listPluginSources, type PluginSource } from "./plugin-sources.ts";
import { type RegisteredCommand, Registration } from "./registration.ts";

/**
 * The tools and commands that chi gained after release 0.1.0. A plugin may have had the name first,
 * so it keeps it, and replaces chi's own.
 */
const REPLACEABLE_NAMES = [
  ...["update_plan", "ask_session", "propose_schedule"],
  ...["/diff", "/redo", "/skills", "/trust"],
];

const LOAD_TIMEOUT_SECONDS = 30;
/** For all hooks that are left when the session is let go. Its next message waits for them. */
const CLOSE_TIMEOUT_MS = 5000;

interface LoadedPlugin {
  source: PluginSource;
  registration: Registration;
  /** Empty until its set-up has finished. */
  tools: Tool[];
}

/**
 * Loads and holds one session's plugins and command hooks. A plugin that fails to load or to set up
 * adds nothing at all.
 */
export class PluginHost {
  readonly hooks: HookDispatcher;
  private plugins: LoadedPlugin[] = [];
  private commandHooks: RegisteredHook[] = [];
  /** Hooks that deny every call, in place of something required that did not load. */
  private readonly denyingHooks: RegisteredHook[] = [];
  /** The set-ups, and then the hooks that run between turns. A turn waits for all of it. */
  private queue: Promise<void> = Promise.resolve();
  private setupsDone: Promise<void> = Promise.resolve();
  private readonly closing = new AbortController();

  /** @param otherCommands They are logged with the plugins' commands, and their names are taken. */
  constructor(
    private readonly session: LiveSession,
    private readonly notices: ProblemNotices,
    private readonly otherCommands: SlashCommand[],
  ) {
    this.hooks = new HookDispatcher(session, () => [
      ...this.denyingHooks,
      ...this.plugins.flatMap(({ registration }) => registration.hooks),
      ...this.commandHooks,
    ]);
  }

  /** Resolves when the plugins are loaded. Their `chi.setup` work may still be running. */
  async open(found: FoundPlugins): Promise<void> {
    const { session } = this;
    const report = (problem: SetupProblem): void => this.report(problem);
    this.commandHooks = createCommandHooks(session, report);
    for (const source of listPluginSources(session, found, report)) await this.load(source);

    // Commands are known while a slow set-up runs, and are logged again with what it has added.
    const hasSetups = this.plugins.some(({ registration }) => registration.setups.length > 0);
    if (hasSetups) this.logCommands();

    const resumed = session.state.turns.length > 0;
    this.setupsDone = this.enqueue(async () => {
      await Promise.all(this.plugins.map((plugin) => this.setUp(plugin)));
      if (!session.released.aborted) this.logCommands();
    });
    if (!hasSetups) await this.setupsDone;

    void this.emitBetweenTurns("session_start", { resumed }, "start");
    this.watchTurnEndings();
  }

  getTools(): Tool[] {
    return this.plugins.flatMap(({ tools }) => tools);
  }

  getCommands(): Command[] {
    return this.plugins.flatMap((plugin) =>
      plugin.registration.commands.map((command) => this.createCommand(plugin, command)),
    );
  }

  getPromptSection(): string | undefined {
    return formatPluginSection(this.plugins.flatMap(({ registration }) => registration.sections));
  }

  async beforeTurn(run: TurnRun): Promise<void> {
    await unlessAborted(this.queue, run.signal);
    await this.hooks.beforeTurn(run);
  }

  async close(): Promise<void> {
    const abort = (): void => this.closing.abort(new Error("The session has been let go."));
    const timer = setTimeout(abort, CLOSE_TIMEOUT_MS);
    await this.emitBetweenTurns("session_end", {}, "close");
    clearTimeout(timer);
  }

  private async load(source: PluginSource): Promise<void> {
    const { name, required } = source;
    const registration = new Registration(name, required, (wanted) => this.isNameTaken(wanted));

    try {
      const namesake = this.plugins.find((plugin) => plugin.source.name === name);
      if (namesake) throw new Error(`${namesake.source.location} has the same name.`);

      const chi = registration.createApi(source.readSettings());
      await withTimeLimit(LOAD_TIMEOUT_SECONDS, undefined, async () => {
        const plugin = await source.load();
        await plugin(chi);
      });
      this.plugins.push({ source, registration, tools: [] });
    } catch (error) {
      registration.close();
      this.reportFailure(source, error);
    }
  }

  private async setUp(plugin: LoadedPlugin): Promise<void> {
    const { session } = this;
    const { registration, source } = plugin;
    const signal = session.released;

    try {
      for (const setup of registration.setups) {
        await runPluginCode(session, setup, { key: "setup", signal }, setup.work);
      }
      registration.close();
      if (registration.tools.length === 0) return;

      const { createPluginTool } = await import("./plugin-tool.ts");
      plugin.tools = registration.tools.map((tool) => createPluginTool(session, tool));
    } catch (error) {
      registration.close();
      this.plugins = this.plugins.filter((other) => other !== plugin);
      if (!signal.aborted) this.reportFailure(source, error);
    }
  }

  private createCommand(plugin: LoadedPlugin, command: RegisteredCommand): Command {
    return {
      name: command.name,
      takesTurn: !command.anytime,
      run: async ({ args, turnId, signal }) => {
        await unlessAborted(this.setupsDone, signal);
        if (!this.plugins.includes(plugin)) {
          throw new Error(`The plugin ${command.plugin} failed to set up.`);
        }

        const site = { turnId, key: `command:${turnId}`, signal };
        const output = await runPluginCode(this.session, command, site, (context) =>
          command.run(args, context),
        );
        return String(output ?? "");
      },
    };
  }

  private logCommands(): void {
    const own = this.plugins
      .flatMap(({ registration }) => registration.commands)
      .map(({ name, args = "", summary }) => ({ name, usage: `/${name} ${args}`.trim(), summary }));
    syncCommands(this.session, [...own, ...this.otherCommands]);
  }

  /** `name` is a tool's name, or a command's with its slash. */
  private isNameTaken(name: string): boolean {
    if (this.plugins.some(({ registration }) => registration.has(name))) return true;
    if (REPLACEABLE_NAMES.includes(name)) return false;

    const commands = [...BUILT_IN_COMMANDS, ...this.otherCommands];
    return this.session.tools().has(name) || commands.some((each) => `/${each.name}` === name);
  }

  /**
   * Runs `after_turn` for turns that end without an answer. An answered turn runs those hooks
   * before its end, where they can still change the answer.
   */
  private watchTurnEndings(): void {
    let modelTurnId = getModelTurnId(this.session);

    this.session.listen((event) => {
      if (event.type === "turn.started") modelTurnId = event.is_command ? undefined : event.turn_id;
      if (event.type !== "turn.ended" || event.turn_id !== modelTurnId) return;

      const { status } = event;
      if (status !== "answered") void this.emitBetweenTurns("after_turn", { status }, "end");
    });
  }

  private emitBetweenTurns<Name extends HookName>(
    name: Name,
    event: HookEvents[Name],
    key: string,
  ): Promise<void> {
    return this.enqueue(async () => {
      await this.session.synced();
      await this.hooks.emit(name, event, { key, signal: this.closing.signal });
    });
  }

  /** Runs `work` after all that is queued. The result never rejects. */
  private enqueue(work: () => Promise<void>): Promise<void> {
    const { log, state } = this.session;
    this.queue = this.queue
      .then(work)
      .catch((error) => log.warn({ session: state.id, err: error }, "hooks cut short"));
    return this.queue;
  }

  private reportFailure({ name, location, required }: PluginSource, error: unknown): void {
    const { log, state } = this.session;
    log.warn({ session: state.id, plugin: name, err: error }, "plugin not loaded");

    const text = `The plugin ${name} (${location}) is not loaded: ${messageOf(error)}`;
    this.report({ text, required });
  }

  private report({ text, required }: SetupProblem): void {
    if (!required) {
      this.notices.warn(text);
      return;
    }

    this.denyingHooks.push({
      name: "before_tool_call",
      plugin: "chi",
      rule: "required-plugin",
      required,
      timeout: HOOK_TIMEOUT_SECONDS,
      run: () => ({ deny: `${text} Mend it, then restart the session.` }),
    });
    this.notices.warn(`${text} It is required, so tool calls are denied until it is mended.`);
  }
}
