import { escapeForTerminal } from "../io/escape.ts";
import { messageOf } from "../local.ts";
import { joinParts } from "./entries.ts";
import { appendHistory, readHistory } from "./history.ts";
import { type AutocompleteProvider, Editor, type TUI } from "./pi-tui.ts";
import type { Layout } from "./render-entry.ts";
import type { Theme } from "./theme.ts";
import { PASTE_END, PASTE_START } from "./tty.ts";

/** Stands for a tab until it is sent. The editor would make it spaces, which breaks a Makefile. */
const TAB_SYMBOL = "␉";

/** Ctrl+J, which is how tmux with extended keys sends a line break inside a paste. */
const TMUX_LINE_BREAK = "\x1b[106;5u";

const MAX_RECALLED = 100;
const MAX_SUGGESTIONS_SHOWN = 8;

/** pi-tui's editor and input need this many columns. */
export const MIN_EDITOR_WIDTH = 12;

export interface ComposerOptions {
  theme: Theme;
  historyPath: string;
  autocomplete: AutocompleteProvider;
  onSubmit(text: string): void;
  onWarning(text: string): void;
}

/** The editor in which a message is typed, with a history that outlives the process. */
export class Composer {
  readonly #editor: Editor;

  constructor(
    tui: TUI,
    private readonly options: ComposerOptions,
  ) {
    const { theme, historyPath } = options;

    const editor = new Editor(
      tui,
      { borderColor: theme.dim, selectList: theme.list },
      { paddingX: 2 },
    );
    editor.focused = true;
    editor.setAutocompleteMaxVisible(MAX_SUGGESTIONS_SHOWN);
    editor.setAutocompleteProvider(options.autocomplete);
    editor.onSubmit = (text) => {
      if (text) options.onSubmit(fromEditorText(text));
    };
    this.#editor = editor;

    this.#useHistoryFile(() => {
      const recent = readHistory(historyPath).slice(-MAX_RECALLED);
      for (const text of recent) editor.addToHistory(toEditorText(text));
    });
  }

  get isEmpty(): boolean {
    return this.#editor.getText() === "";
  }

  get isSuggesting(): boolean {
    return this.#editor.isShowingAutocomplete();
  }

  /** Takes one key, or one whole paste. */
  handleInput(data: string): void {
    const isPaste = data.startsWith(PASTE_START);
    this.#editor.handleInput(isPaste ? escapePaste(data) : data);
  }

  addToHistory(text: string): void {
    if (!text.trim()) return;

    this.#editor.addToHistory(toEditorText(text));
    this.#useHistoryFile(() => appendHistory(this.options.historyPath, text));
  }

  /** Empties the editor into the history. */
  clear(): void {
    this.addToHistory(fromEditorText(this.#editor.getExpandedText()));
    this.#editor.setText("");
  }

  /** Puts back a message that was refused, before whatever has been typed since. */
  restore(text: string): void {
    this.#editor.setText(joinParts([toEditorText(text), this.#editor.getText()], "\n"));
  }

  render({ theme, width }: Layout): string[] {
    const lines = this.#editor.render(Math.max(width, MIN_EDITOR_WIDTH));

    // Row 0 is the border, so the prompt goes in the padding of row 1.
    return lines.map((line, row) => (row === 1 ? theme.accent("❯") + line.slice(1) : line));
  }

  /** The terminal works without its history, so a failure is only a warning. */
  #useHistoryFile(use: () => void): void {
    try {
      use();
    } catch (error) {
      this.options.onWarning(`The history is not kept: ${messageOf(error)}`);
    }
  }
}

function escapePaste(data: string): string {
  const text = data.slice(PASTE_START.length, -PASTE_END.length).replaceAll(TMUX_LINE_BREAK, "\n");
  return PASTE_START + toEditorText(text) + PASTE_END;
}

function toEditorText(text: string): string {
  return escapeForTerminal(text.replace(/\r\n?/g, "\n")).replaceAll("\t", TAB_SYMBOL);
}

function fromEditorText(text: string): string {
  return text.replaceAll(TAB_SYMBOL, "\t");
}
