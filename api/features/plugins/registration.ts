import type { Mapping } from "../../bundles/records.ts";
import { checkChoice, checkFunction, checkObject, checkSeconds, checkText } from "./checks.ts";
import { canDeny, HOOK_NAMES, HOOK_SECONDS, type RegisteredHook } from "./hooks.ts";
import type { Chi, Command, Context, HookName, HookOptions, Tool } from "./plugin.ts";

const WORK_SECONDS = 120;
const SECTION_CHARACTERS = 4000;

type Timed<T> = T & { plugin: string; timeout: number };

/** What one plugin adds, checked as it is added. */
export class Registration {
  readonly tools: Timed<Tool>[] = [];
  readonly commands: Timed<Command>[] = [];
  readonly hooks: RegisteredHook[] = [];
  readonly sections: string[] = [];
  readonly setups: Timed<{ work(context: Context): unknown }>[] = [];
  closed = false;

  /** @param isTaken Whether chi or another plugin has the tool `name`, or the command `/name`. */
  constructor(
    private readonly plugin: string,
    private readonly required: boolean,
    private readonly isTaken: (name: string) => boolean,
  ) {}

  has(name: string): boolean {
    return (
      this.tools.some((tool) => tool.name === name) ||
      this.commands.some((each) => `/${each.name}` === name)
    );
  }

  api(settings: Mapping): Chi {
    return {
      settings,
      tool: (tool: Tool) => this.tool(tool),
      command: (command) => this.command(command),
      on: (name, hook, options) => this.on(name, hook, options),
      promptSection: (text) =>
        this.add(this.sections, checkText("A prompt section", text, SECTION_CHARACTERS).trim()),
      setup: (work, options = {}) => {
        checkFunction("A set-up", work);
        this.add(this.setups, {
          work,
          ...this.timed(checkObject("A set-up's options", options, ["timeout"])),
        });
      },
    };
  }

  private add<T>(list: T[], item: T): void {
    if (this.closed)
      throw new Error("It is too late to add to chi: do it as the plugin loads, or in chi.setup.");
    list.push(item);
  }

  private timed({ timeout }: { timeout?: unknown }, usual = WORK_SECONDS): Timed<unknown> {
    return { plugin: this.plugin, timeout: checkSeconds("timeout", timeout ?? usual) };
  }

  private claim(name: string): void {
    if (this.has(name) || this.isTaken(name))
      throw new Error(`The name ${name} is taken. Choose another.`);
  }

  private tool(tool: Tool): void {
    checkObject("A tool", tool, ["name", "description", "parameters", "timeout", "effects", "run"]);
    if (!/^(?!mcp_)[\w-]{1,64}$/.test(checkText("A tool's name", tool.name))) {
      throw new Error(
        `The tool name "${tool.name}" must be up to 64 letters, digits, _ and -, and not start with mcp_.`,
      );
    }
    checkText(`The description of ${tool.name}`, tool.description, SECTION_CHARACTERS);
    checkFunction(`The run of ${tool.name}`, tool.run);
    this.claim(tool.name);
    this.add(this.tools, { ...tool, ...this.timed(tool) });
  }

  private command(command: Command): void {
    checkObject("A command", command, ["name", "summary", "args", "anytime", "timeout", "run"]);
    if (!/^[a-z][a-z0-9-]{0,39}$/.test(checkText("A command's name", command.name))) {
      throw new Error(
        `The command name "${command.name}" must be lower-case letters, digits and -, with no slash.`,
      );
    }
    checkText(`The summary of /${command.name}`, command.summary, 200);
    checkFunction(`The run of /${command.name}`, command.run);
    this.claim(`/${command.name}`);
    this.add(this.commands, { ...command, ...this.timed(command) });
  }

  private on(name: HookName, run: RegisteredHook["run"], options: HookOptions = {}): void {
    checkChoice("A hook's name", name, HOOK_NAMES);
    checkFunction(`The ${name} hook`, run);
    checkObject("A hook's options", options, ["required", "timeout"]);
    if (options.required && !canDeny(name))
      throw new Error("Only the three before_ hooks can be required.");
    const required = canDeny(name) && (this.required || Boolean(options.required));
    this.add(this.hooks, {
      name,
      run,
      required,
      rule: `plugin:${this.plugin}`,
      ...this.timed(options, HOOK_SECONDS),
    });
  }
}
