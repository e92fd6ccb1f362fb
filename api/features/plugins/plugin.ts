// chi's plugin API. This file holds only types and imports nothing: the build ships it as
// `chi/plugin`.

/** A plugin's default export. It is called once each time a worker takes a session. */
export type Plugin = (chi: Chi) => void | Promise<void>;

/**
 * What a plugin can add. The methods work until the plugin's function and its `setup` work have
 * finished.
 */
export interface Chi {
  /**
   * From `plugins.NAME` in config.yml, or for a bundle from `bundles.NAME` and the session's own
   * settings.
   */
  readonly settings: Readonly<Record<string, unknown>>;
  tool<const Parameters extends Schema = Schema>(tool: Tool<Parameters>): void;
  command(command: Command): void;
  on<Name extends HookName>(name: Name, hook: Hook<Name>, options?: HookOptions): void;
  /**
   * Adds up to 4,000 characters to the system prompt. Text that differs between loads costs the
   * prompt cache.
   */
  promptSection(text: string): void;
  /**
   * Slow work that starts at once. Turns and the plugin's commands wait for it; if it fails, so
   * does the plugin.
   */
  setup(work: (context: Context) => unknown, options?: { timeout?: number }): void;
}

/** A JSON Schema. */
export interface Schema {
  type?: string | readonly string[];
  description?: string;
  enum?: readonly unknown[];
  items?: Schema;
  properties?: Readonly<Record<string, Schema>>;
  required?: readonly string[];
  [keyword: string]: unknown;
}

interface Scalars {
  string: string;
  number: number;
  integer: number;
  boolean: boolean;
}

type RequiredKeys<S> = S extends { required: readonly (infer Key)[] } ? Key : never;

/** The arguments that an object's schema allows. */
export type ArgumentsOf<S> = S extends { properties: infer P }
  ? { [Key in keyof P & RequiredKeys<S>]: ValueOf<P[Key]> } & { [Key in keyof P]?: ValueOf<P[Key]> }
  : Record<string, unknown>;

type ValueOf<S> = S extends { enum: readonly (infer Value)[] }
  ? Value
  : S extends { type: infer Name extends keyof Scalars }
    ? Scalars[Name]
    : S extends { type: "array"; items: infer Item }
      ? ValueOf<Item>[]
      : S extends { type: "object" }
        ? ArgumentsOf<S>
        : unknown;

/** What a call would touch, so that guardrails judge it as they judge chi's own tools. */
export interface Effects {
  command?: string;
  /** Absolute, or from the session's folder. */
  reads?: string[];
  writes?: string[];
}

export interface Tool<Parameters extends Schema = Schema> {
  /** Up to 64 letters, digits, `_` and `-`. */
  name: string;
  description: string;
  /** The schema of an object. Arguments are checked against it before `run`. */
  parameters?: Parameters;
  /** In seconds; 120 by default. */
  timeout?: number;
  effects?(args: ArgumentsOf<Parameters>): Effects;
  /**
   * A string goes to the model as it is and another value as JSON. A thrown error is an error
   * result.
   */
  run(args: ArgumentsOf<Parameters>, context: Context): unknown;
}

export interface Command {
  /** Without the slash: lower-case letters, digits and `-`. */
  name: string;
  summary: string;
  /** What follows the name in /help, such as `[QUESTION]`. */
  args?: string;
  /** Run at once, beside a running turn. By default a command waits for its turn. */
  anytime?: boolean;
  /** In seconds; 120 by default. */
  timeout?: number;
  /** Returns the command's output. */
  run(args: string, context: Context): Returned<string>;
}

export interface Call {
  name: string;
  arguments: Record<string, unknown>;
}

export interface Message {
  /** `user`, `assistant` or `tool`. */
  role: string;
  text: string;
  calls: Call[];
}

export interface Usage {
  input_tokens: number;
  output_tokens: number;
  cached_tokens: number;
  /** Absent when the model has no prices. */
  cost?: number;
}

/** What each hook is told. */
export interface HookEvents {
  /** A worker has taken the session. `resumed` is true if the session has had a turn. */
  session_start: { resumed: boolean };
  /** The worker lets the session go. The context can no longer show or ask anything. */
  session_end: Record<string, never>;
  before_turn: { prompt: string };
  /** `status` is how the turn ends; `answer` is set when that is `answered`. */
  after_turn: { status: string; answer?: string };
  /** `step` counts the turn's requests to the model, from 1. */
  before_generation: { step: number };
  after_generation: { step: number; reply: Message };
  before_tool_call: { call: Call };
  after_tool_call: { call: Call; result: { text: string; error: boolean } };
}

/** What a hook may return, for those that may return anything. */
export interface HookResults {
  /** Ends the turn as failed, with this reason. */
  before_turn: { deny?: string };
  before_generation: { deny?: string };
  /** `deny` and `ask` give a reason. `rewrite` replaces the call's name, its arguments or both. */
  before_tool_call: { deny?: string; ask?: string; rewrite?: Partial<Call> };
  /** Replaces the result that the model reads. */
  after_tool_call: { text?: string };
  /** Replaces the answer that people see. The model's history keeps its own words. */
  after_turn: { answer?: string };
}

export type HookName = keyof HookEvents;

// biome-ignore lint/suspicious/noConfusingVoidType: a function without a return statement must fit
type Returned<Value> = Value | undefined | void | Promise<Value | undefined | void>;

export type Hook<Name extends HookName> = (
  event: HookEvents[Name],
  context: Context,
) => Returned<Name extends keyof HookResults ? HookResults[Name] : never>;

export interface HookOptions {
  /** For the three `before_` hooks: deny when this one throws or times out. */
  required?: boolean;
  /** In seconds; 30 by default. */
  timeout?: number;
}

export interface Card {
  /** A later card of this plugin with the same id replaces this one. */
  id?: string;
  title: string;
  /** Markdown. */
  body?: string;
  level?: "info" | "warn";
  /** Choosing one sends its `command`: a slash command or a message. */
  actions?: { label: string; command: string }[];
}

export interface Question {
  text: string;
  /**
   * `effect` says who may choose an option, under `parent_answers`. A plain label is an `answer`,
   * open to all.
   */
  options?: (string | { label: string; effect: "answer" | "deny" | "spend" | "permit" })[];
  multiple?: boolean;
  /** Whether free text is an answer. By default it is when there are no options. */
  freeform?: boolean;
}

/** A dismissed question has no options. */
export interface Answer {
  options: string[];
  text?: string;
}

/** The session, as a hook, tool, command or set-up sees it. */
export interface Context {
  readonly sessionId: string;
  /** The session's folder. The process's own current folder is another. */
  readonly dir: string;
  /** As `host:model`. */
  readonly model: string | undefined;
  /** The session's total so far. */
  readonly usage: Usage;
  /** Aborts when this call is over: it has returned, timed out or been cancelled. */
  readonly signal: AbortSignal;
  /**
   * JSON values that this plugin keeps for this session. `set` returns once the value is on disk.
   */
  readonly data: { get(key: string): unknown; set(key: string, value: unknown): void };
  /** A folder of the plugin's own, which all sessions share. */
  readonly dataDir: string;
  /** A copy of the conversation as the model has it. */
  messages(): Message[];
  notify(text: string, level?: "info" | "warn"): void;
  card(card: Card): void;
  /** Takes away the card with this id, and its actions. */
  removeCard(id: string): void;
  /** Asks the user. It needs a turn or a command. The time limit stands still meanwhile. */
  ask(question: Question): Promise<Answer>;
  /** Gives the model a message in the running turn. False if no turn is running. */
  steer(text: string): boolean;
  /** Ends the running turn as `canceled`. False if no turn is running. */
  stopTurn(reason: string): boolean;
  /**
   * Asks the session's model, and saves nothing. It sees the conversation unless `conversation` is
   * false. The time limit stands still meanwhile.
   */
  askModel(
    prompt: string,
    options?: { conversation?: boolean; maxTokens?: number },
  ): Promise<string>;
}
