import type { Json } from "../../base/json.ts";
import { checkChoice, checkFunction, checkObject, checkText, checkTimeout } from "./checks.ts";
import { canDeny, HOOK_NAMES, HOOK_TIMEOUT_SECONDS, type RegisteredHook } from "./hooks.ts";
import type { Chi, Command, Context, HookName, HookOptions, Tool } from "./plugin.ts";
import type { RunOptions } from "./plugin-context.ts";

/** For a tool, a command or a set-up. */
const DEFAULT_TIMEOUT_SECONDS = 120;
const MAX_PROMPT_TEXT_CHARS = 4000;
const TOOL_NAME = /^(?!mcp_)[\w-]{1,64}$/;
const COMMAND_NAME = /^[a-z][a-z0-9-]{0,39}$/;

export type RegisteredTool = Tool & RunOptions;
export type RegisteredCommand = Command & RunOptions;

interface RegisteredSetup extends RunOptions {
  work(context: Context): unknown;
}

/** Collects what one plugin adds through its `chi` object, and checks each thing as it is added. */
export class Registration {
  readonly tools: RegisteredTool[] = [];
  readonly commands: RegisteredCommand[] = [];
  readonly hooks: RegisteredHook[] = [];
  readonly sections: string[] = [];
  readonly setups: RegisteredSetup[] = [];
  private isClosed = false;

  /** @param isTaken Whether chi or another plugin has the tool `NAME`, or the command `/NAME`. */
  constructor(
    private readonly plugin: string,
    private readonly required: boolean,
    private readonly isTaken: (name: string) => boolean,
  ) {}

  /** Creates the `chi` object that the plugin is called with. */
  createApi(settings: Json): Chi {
    return {
      settings,
      tool: (tool: Tool) => this.addTool(tool),
      command: (command) => this.addCommand(command),
      on: (name, hook, options) => this.addHook(name, hook, options),
      promptSection: (text) => this.addSection(text),
      setup: (work, options) => this.addSetup(work, options),
    };
  }

  /** Whether the plugin has the tool `NAME`, or the command `/NAME`. */
  has(name: string): boolean {
    if (this.tools.some((tool) => tool.name === name)) return true;
    return this.commands.some((command) => `/${command.name}` === name);
  }

  /** Makes any further addition throw. */
  close(): void {
    this.isClosed = true;
  }

  private addTool(tool: Tool): void {
    checkObject("A tool", tool, ["name", "description", "parameters", "timeout", "effects", "run"]);

    const name = checkText("A tool's name", tool.name);
    if (!TOOL_NAME.test(name)) {
      const rule = "up to 64 letters, digits, _ and -, and not start with mcp_";
      throw new Error(`The tool name "${name}" must be ${rule}.`);
    }
    checkText(`The description of ${name}`, tool.description, MAX_PROMPT_TEXT_CHARS);
    checkFunction(`The run of ${name}`, tool.run);
    this.checkNameIsFree(name);

    this.append(this.tools, { ...tool, ...this.getRunOptions(tool.timeout) });
  }

  private addCommand(command: Command): void {
    checkObject("A command", command, ["name", "summary", "args", "anytime", "timeout", "run"]);

    const name = checkText("A command's name", command.name);
    if (!COMMAND_NAME.test(name)) {
      const rule = "lower-case letters, digits and -, with no slash";
      throw new Error(`The command name "${name}" must be ${rule}.`);
    }
    checkText(`The summary of /${name}`, command.summary, 200);
    checkFunction(`The run of /${name}`, command.run);
    this.checkNameIsFree(`/${name}`);

    this.append(this.commands, { ...command, ...this.getRunOptions(command.timeout) });
  }

  private addHook(name: HookName, run: RegisteredHook["run"], options: HookOptions = {}): void {
    checkChoice("A hook's name", name, HOOK_NAMES);
    checkFunction(`The ${name} hook`, run);
    checkObject("A hook's options", options, ["required", "timeout"]);
    if (options.required && !canDeny(name)) {
      throw new Error("Only the three before_ hooks can be required.");
    }

    this.append(this.hooks, {
      name,
      run,
      required: canDeny(name) && (this.required || Boolean(options.required)),
      rule: `plugin:${this.plugin}`,
      ...this.getRunOptions(options.timeout ?? HOOK_TIMEOUT_SECONDS),
    });
  }

  private addSection(text: string): void {
    this.append(this.sections, checkText("A prompt section", text, MAX_PROMPT_TEXT_CHARS).trim());
  }

  private addSetup(work: RegisteredSetup["work"], options: unknown = {}): void {
    checkFunction("A set-up", work);
    const { timeout } = checkObject("A set-up's options", options, ["timeout"]);

    this.append(this.setups, { work, ...this.getRunOptions(timeout) });
  }

  private append<T>(list: T[], item: T): void {
    if (this.isClosed) {
      throw new Error("It is too late to add to chi: do it as the plugin loads, or in chi.setup.");
    }
    list.push(item);
  }

  private getRunOptions(timeout: unknown): RunOptions {
    const seconds = checkTimeout("timeout", timeout ?? DEFAULT_TIMEOUT_SECONDS);
    return { plugin: this.plugin, timeout: seconds };
  }

  private checkNameIsFree(name: string): void {
    if (!this.has(name) && !this.isTaken(name)) return;
    throw new Error(`The name ${name} is taken. Choose another.`);
  }
}
