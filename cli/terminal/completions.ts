import type { Schemas } from "chi-sdk";
import { oneLine } from "../escape.ts";
import { type AutocompleteProvider, CombinedAutocompleteProvider } from "./pi-tui.ts";

/** Commands as a message's first word is typed, and on Tab the files of this machine, after an `@` too. */
export function completions(commands: () => Array<Schemas["SlashCommand"]>, folder: string): AutocompleteProvider {
  const files = new CombinedAutocompleteProvider([], folder);
  return {
    async getSuggestions(lines, row, column, options) {
      const prefix = lines[row]?.slice(0, column) ?? "";
      if (row === 0 && /^\/[\w-]*$/.test(prefix)) {
        // By prefix and not fuzzily, because Enter runs the first of them.
        const items = commands()
          .filter(({ name }) => `/${name}`.startsWith(prefix.toLowerCase()))
          .sort((a, b) => Number(`/${b.name}` === prefix) - Number(`/${a.name}` === prefix))
          .map(({ name, usage, summary }) => ({ value: name, label: oneLine(usage), description: oneLine(summary) }));
        return items.length > 0 ? { items, prefix } : null;
      }
      if (!options.force) return null;
      // The library would look for what follows an @ with the program fd.
      const plain = lines.map((line) => line.replace(/(?<=^|\s)@/g, " "));
      const found = await files.getSuggestions(plain, row, column, options);
      const items = found?.items.filter(({ value }) => value === oneLine(value)) ?? [];
      return found && items.length > 0 ? { ...found, items } : null;
    },
    applyCompletion(lines, cursorLine, cursorCol, item, prefix) {
      // Keys that arrive together, as over a slow link, outrun the list.
      if (!lines[cursorLine]?.slice(0, cursorCol).endsWith(prefix)) return { lines, cursorLine, cursorCol };
      return files.applyCompletion(lines, cursorLine, cursorCol, item, prefix);
    },
  };
}
