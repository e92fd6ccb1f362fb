import { oneLine } from "../escape.ts";
import type { CommandList } from "./command-list.ts";
import {
  type AutocompleteItem,
  type AutocompleteProvider,
  CombinedAutocompleteProvider,
} from "./pi-tui.ts";

const WITH_ARGUMENT = /^\/([\w-]+) +(\S*)$/;

/** Each stands for the whole line. A model is also found by what follows its host, or a slash in its name. */
async function argumentItems(
  commands: CommandList,
  line: string,
  signal: AbortSignal,
): Promise<AutocompleteItem[]> {
  const [, name, typed = ""] = line.toLowerCase().match(WITH_ARGUMENT) ?? [];
  if (name === undefined) return [];
  const fits = (value: string): boolean =>
    [":", "/"].some((edge) => `:${value}`.includes(edge + typed));
  return (await commands.argumentsOf(name, signal))
    .filter(({ value }) => value === oneLine(value) && fits(value.toLowerCase()))
    .map(({ value, description = "" }) => ({
      value: `/${name} ${value}`,
      label: value,
      description: oneLine(description),
    }));
}

/**
 * Commands as a message's first word is typed. On Tab, a command's argument or else the files of this machine, after
 * an `@` too: a list that opened by itself would have Enter send something other than what was typed.
 */
export function completions(commands: CommandList, folder: string): AutocompleteProvider {
  const files = new CombinedAutocompleteProvider([], folder);
  return {
    async getSuggestions(lines, row, column, options) {
      const prefix = lines[row]?.slice(0, column) ?? "";
      if (row === 0 && /^\/[\w-]*$/.test(prefix)) {
        // By prefix and not fuzzily, because Enter runs the first of them.
        const items = (await commands.startingWith(prefix.slice(1).toLowerCase()))
          .sort((a, b) => Number(`/${b.name}` === prefix) - Number(`/${a.name}` === prefix))
          .map(({ name, usage, summary }) => ({
            value: name,
            label: oneLine(usage),
            description: oneLine(summary),
          }));
        return items.length > 0 ? { items, prefix } : null;
      }
      if (!options.force) return null;
      const choices = row === 0 ? await argumentItems(commands, prefix, options.signal) : [];
      if (choices.length > 0) return { items: choices, prefix };
      // The library would look for what follows an @ with the program fd.
      const plain = lines.map((line) => line.replace(/(?<=^|\s)@/g, " "));
      const found = await files.getSuggestions(plain, row, column, options);
      const items = found?.items.filter(({ value }) => value === oneLine(value)) ?? [];
      return found && items.length > 0 ? { ...found, items } : null;
    },
    applyCompletion(lines, cursorLine, cursorCol, item, prefix) {
      // Keys that arrive together, as over a slow link, outrun the list.
      if (!lines[cursorLine]?.slice(0, cursorCol).endsWith(prefix))
        return { lines, cursorLine, cursorCol };
      if (cursorLine === 0 && WITH_ARGUMENT.test(prefix)) {
        const [first = "", ...rest] = lines;
        return {
          lines: [item.value + first.slice(cursorCol), ...rest],
          cursorLine,
          cursorCol: item.value.length,
        };
      }
      return files.applyCompletion(lines, cursorLine, cursorCol, item, prefix);
    },
  };
}
