import type { Schemas } from "chi-sdk";
import { toOneLine } from "../io/escape.ts";
import { THINKING_LEVELS } from "../turns/new-session.ts";
import {
  type AutocompleteItem,
  type AutocompleteProvider,
  CombinedAutocompleteProvider,
} from "./pi-tui.ts";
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

const OWN_COMMANDS: SlashCommand[] = TERMINAL_COMMANDS.map(({ name, summary }) => ({
  name,
  usage: `/${name}`,
  summary,
}));

/**
 * Offers commands while a message's first word is typed. On Tab, it offers a command's argument or
 * else this machine's files. Those wait for Tab because with a list that opened by itself, Enter
 * would send something other than what was typed.
 */
export class Autocomplete implements AutocompleteProvider {
  readonly #files: CombinedAutocompleteProvider;
  #sessionCommands: SlashCommand[] = [];
  #refreshing: Promise<void> = Promise.resolve();

  constructor(
    private readonly client: SessionClient,
    folder: string,
  ) {
    this.#files = new CombinedAutocompleteProvider([], folder);
  }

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

  async getSuggestions(
    lines: string[],
    row: number,
    column: number,
    options: SuggestionOptions,
  ): Promise<Suggestions | null> {
    const prefix = lines[row]?.slice(0, column) ?? "";

    if (row === 0 && COMMAND_NAME.test(prefix)) {
      const items = await this.#suggestCommands(prefix);
      return items.length > 0 ? { items, prefix } : null;
    }

    // `force` is set when Tab was pressed.
    if (!options.force) return null;

    const items = row === 0 ? await this.#suggestArguments(prefix, options.signal) : [];
    if (items.length > 0) return { items, prefix };

    return this.#suggestFiles(lines, row, column, options);
  }

  applyCompletion(
    lines: string[],
    cursorLine: number,
    cursorCol: number,
    item: AutocompleteItem,
    prefix: string,
  ): ReturnType<AutocompleteProvider["applyCompletion"]> {
    // Keys that arrive together, as over a slow link, outrun the list.
    const isCurrent = lines[cursorLine]?.slice(0, cursorCol).endsWith(prefix);
    if (!isCurrent) return { lines, cursorLine, cursorCol };

    if (cursorLine === 0 && COMMAND_WITH_ARGUMENT.test(prefix)) {
      const [first = "", ...rest] = lines;
      const completed = item.value + first.slice(cursorCol);
      return { lines: [completed, ...rest], cursorLine, cursorCol: item.value.length };
    }

    return this.#files.applyCompletion(lines, cursorLine, cursorCol, item, prefix);
  }

  /** Matches by prefix, with an exact match first, because Enter runs the first item. */
  async #suggestCommands(typed: string): Promise<AutocompleteItem[]> {
    const commands = await this.#findCommands(typed.slice(1).toLowerCase());
    const isExact = ({ name }: SlashCommand): boolean => `/${name}` === typed;

    return commands
      .sort((a, b) => Number(isExact(b)) - Number(isExact(a)))
      .map(({ name, usage, summary }) => ({
        value: name,
        label: toOneLine(usage),
        description: toOneLine(summary),
      }));
  }

  async #findCommands(prefix: string): Promise<SlashCommand[]> {
    const matches = ({ name }: SlashCommand): boolean => name.startsWith(prefix);

    // Typing may outrun the list, so wait for one that is on its way unless the last has a match.
    if (!this.#sessionCommands.some(matches)) await this.#refreshing;

    return [...this.#sessionCommands, ...OWN_COMMANDS].filter(matches);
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

  async #suggestFiles(
    lines: string[],
    row: number,
    column: number,
    options: SuggestionOptions,
  ): Promise<Suggestions | null> {
    // pi-tui would search for what follows an @ with the program fd, so the @ is hidden from it.
    const withoutAt = lines.map((line) => line.replace(/(?<=^|\s)@/g, " "));
    const found = await this.#files.getSuggestions(withoutAt, row, column, options);
    if (!found) return null;

    const items = found.items.filter(({ value }) => isPlainText(value));
    return items.length > 0 ? { ...found, items } : null;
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
