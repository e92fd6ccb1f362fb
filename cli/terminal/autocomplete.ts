import type { Schemas } from "chi-sdk";
import { toOneLine } from "../io/escape.ts";
import { THINKING_LEVELS } from "../turns/setting-choices.ts";
import { readTypedPath } from "./mentions.ts";
import { type PathSource, suggestPaths } from "./path-suggestions.ts";
import type { AutocompleteItem, AutocompleteProvider } from "./pi-tui.ts";
import type { SessionClient } from "./session-client.ts";
import { TERMINAL_COMMANDS } from "./typed-line.ts";

type SlashCommand = Schemas["SlashCommand"];
type SuggestionOptions = Parameters<AutocompleteProvider["getSuggestions"]>[3];

interface Suggestions {
  items: AutocompleteItem[];
  /** The typed text that an item replaces. */
  prefix: string;
}

interface CommandArgument {
  value: string;
  description?: string;
}

const COMMAND_NAME = /^\/[\p{L}\p{N}_.:-]*$/u;
const COMMAND_WITH_ARGUMENT = /^\/([\w-]+) +(\S*)$/;

/**
 * Offers commands while a message's first word is typed, and the project's files after an `@`. On
 * Tab, it offers a command's argument or else a path. Those wait for Tab because with a list that
 * opened by itself, Enter would send something other than what was typed.
 */
export class Autocomplete implements AutocompleteProvider {
  /** The text before the cursor when the latest suggestions were asked for. */
  #suggestedFor = "";
  #sessionCommands: SlashCommand[] = [];
  #refreshing: Promise<void> = Promise.resolve();

  constructor(
    private readonly client: SessionClient,
    private readonly machine: Pick<PathSource, "home" | "isRemote">,
  ) {}

  /** Fetches the session's commands in the background. */
  refreshCommands(): void {
    this.#refreshing = this.client.listCommands().then(
      (commands) => {
        this.#sessionCommands = commands;
      },
      // The last list serves until the next `/`. The event stream reports an outage.
      () => undefined,
    );
  }

  /** Whether the suggestions were made for this text. Over a slow link, typing outruns them. */
  isCurrent(beforeCursor: string): boolean {
    return beforeCursor === this.#suggestedFor;
  }

  async getSuggestions(
    lines: string[],
    row: number,
    column: number,
    options: SuggestionOptions,
  ): Promise<Suggestions | null> {
    const beforeCursor = lines[row]?.slice(0, column) ?? "";
    const suggestions = await this.#suggest(beforeCursor, row, options);

    if (!options.signal.aborted) this.#suggestedFor = beforeCursor;
    return suggestions && suggestions.items.length > 0 ? suggestions : null;
  }

  applyCompletion(
    lines: string[],
    cursorLine: number,
    cursorCol: number,
    { value }: AutocompleteItem,
    prefix: string,
  ): ReturnType<AutocompleteProvider["applyCompletion"]> {
    const line = lines[cursorLine] ?? "";
    const space = COMMAND_NAME.test(value) ? " " : "";
    const start = line.slice(0, cursorCol - prefix.length) + value + space;

    const completed = lines.with(cursorLine, start + line.slice(cursorCol));
    return { lines: completed, cursorLine, cursorCol: start.length };
  }

  async #suggest(
    prefix: string,
    row: number,
    options: SuggestionOptions,
  ): Promise<Suggestions | undefined> {
    if (row === 0 && COMMAND_NAME.test(prefix)) {
      return { items: await this.#suggestCommands(prefix), prefix };
    }

    // `force` is set when Tab was pressed.
    const { force: isRequested = false, signal } = options;
    const items = row === 0 && isRequested ? await this.#suggestArguments(prefix, signal) : [];
    if (items.length > 0) return { items, prefix };

    return this.#suggestPaths(prefix, { isRequested, signal });
  }

  /** Matches by prefix, with an exact match first, because Enter runs the first item. */
  async #suggestCommands(typed: string): Promise<AutocompleteItem[]> {
    const commands = await this.#findCommands(typed.slice(1).toLowerCase());
    const isExact = ({ name }: SlashCommand): boolean => `/${name}` === typed.toLowerCase();

    return commands
      .sort((a, b) => Number(isExact(b)) - Number(isExact(a)))
      .map(({ name, usage, summary }) => ({
        value: `/${name}`,
        label: toOneLine(usage),
        description: toOneLine(summary),
      }));
  }

  async #findCommands(prefix: string): Promise<SlashCommand[]> {
    const matches = ({ name }: SlashCommand): boolean => name.startsWith(prefix);

    // Typing may outrun the list, so wait for one that is on its way unless the last has a match.
    if (!this.#sessionCommands.some(matches)) await this.#refreshing;

    return [...this.#sessionCommands, ...TERMINAL_COMMANDS].filter(matches);
  }

  /** Each item's value is the whole line. */
  async #suggestArguments(line: string, signal: AbortSignal): Promise<AutocompleteItem[]> {
    const [, name, typed = ""] = COMMAND_WITH_ARGUMENT.exec(line.toLowerCase()) ?? [];
    if (name === undefined) return [];

    const candidates = await this.#listArguments(name, signal);
    return candidates
      .filter(({ value }) => isPlainText(value) && hasPartStartingWith(value.toLowerCase(), typed))
      .map(({ value, description = "" }) => ({
        value: `/${name} ${value}`,
        label: value,
        description: toOneLine(description),
      }));
  }

  async #listArguments(name: string, signal: AbortSignal): Promise<CommandArgument[]> {
    if (name === "thinking") return THINKING_LEVELS.map((value) => ({ value }));

    if (name === "model") {
      // With no list there is nothing to offer, and /models says why.
      const models = await this.client.listModels(signal).catch(() => []);
      return models.flatMap(({ id, aliases }) => [
        { value: id },
        ...aliases.map((value) => ({ value, description: id })),
      ]);
    }

    const commands = await this.#findCommands(name);
    const usage = commands.find((command) => command.name === name)?.usage ?? "";
    return parseUsageKeywords(usage).map((value) => ({ value }));
  }

  async #suggestPaths(
    beforeCursor: string,
    request: Pick<PathSource, "isRequested" | "signal">,
  ): Promise<Suggestions | undefined> {
    const typed = readTypedPath(beforeCursor);
    if (!typed.isMention && !request.isRequested) return undefined;

    // A folder that cannot be read has nothing to offer. The event stream reports an outage.
    const source = { ...this.machine, ...request, project: this.client.project };
    const paths = await suggestPaths(typed, source).catch(() => []);

    // The editor takes a prefix that starts with a slash for a command, which Enter would send.
    const space = typed.word.startsWith("/") && beforeCursor.endsWith(` ${typed.word}`) ? " " : "";
    const items = paths.map(({ label, value }) => ({ label, value: space + value }));
    return { items, prefix: space + typed.word };
  }
}

/**
 * Returns the words that may come first after a command, from a usage such as
 * `/toolkit [add|remove TOOL | use KIT]`. A word in capitals stands for a value, and is left out.
 */
export function parseUsageKeywords(usage: string): string[] {
  const match = /^\S+ \[([^\]]*)\]/.exec(usage) ?? /^\S+ (\S+\|\S+)/.exec(usage);
  const alternatives = match?.[1]?.split("|") ?? [];

  return alternatives.flatMap((choice) => /^\s*([a-z][\w-]*)(?=\s|$)/.exec(choice)?.[1] ?? []);
}

/** Whether a value can go into the editor as it is. */
function isPlainText(value: string): boolean {
  return value === toOneLine(value);
}

/** A model is also found by what follows its host, or a slash in its name. */
function hasPartStartingWith(value: string, typed: string): boolean {
  return value.startsWith(typed) || value.includes(`:${typed}`) || value.includes(`/${typed}`);
}
