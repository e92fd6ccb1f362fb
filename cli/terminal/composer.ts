import { escapeForTerminal } from "../io/escape.ts";
import { messageOf } from "../local.ts";
import type { Autocomplete } from "./autocomplete.ts";
import { joinParts } from "./entries.ts";
import { appendHistory, readHistory } from "./history.ts";
import { PASTE_END, PASTE_START } from "./paste-detector.ts";
import { Editor, parseKey, type TUI } from "./pi-tui.ts";
import type { Layout } from "./render-entry.ts";
import type { Theme } from "./theme.ts";

/** Stands for a tab until it is sent. The editor would make it spaces, which breaks a Makefile. */
const TAB_SYMBOL = "␉";

/** Ctrl+J, which is how tmux with extended keys sends a line break inside a paste. */
const TMUX_LINE_BREAK = "\x1b[106;5u";

const ESCAPE = "\x1b";

const MAX_RECALLED = 100;
const MAX_SUGGESTIONS_SHOWN = 8;

/** pi-tui's editor and input need this many columns. */
export const MIN_EDITOR_WIDTH = 12;

export interface ComposerOptions {
  theme: Theme;
  historyPath: string;
  autocomplete: Autocomplete;
  onSubmit(text: string): void;
  onWarning(text: string): void;
}

/** The editor in which a message is typed, with a history that outlives the process. */
export class Composer {
  readonly #editor: Editor;
  /** The refused messages that were last put back. */
  #restored = "";

  constructor(
    tui: TUI,
    private readonly options: ComposerOptions,
  ) {
    const { theme } = options;

    const editor = new Editor(
      tui,
      { borderColor: theme.dim, selectList: theme.list },
      { paddingX: 2 },
    );
    editor.focused = true;
    editor.setAutocompleteMaxVisible(MAX_SUGGESTIONS_SHOWN);
    editor.setAutocompleteProvider(options.autocomplete);
    editor.onSubmit = (text) => {
      this.#restored = "";
      if (text) options.onSubmit(fromEditorText(text));
    };
    this.#editor = editor;

    const recent = this.readHistory().slice(-MAX_RECALLED);
    for (const text of recent) editor.addToHistory(toEditorText(text));
  }

  /** The message as it would be sent. */
  get text(): string {
    return fromEditorText(this.#editor.getExpandedText());
  }

  set text(text: string) {
    this.#editor.setText(toEditorText(text));
  }

  get isEmpty(): boolean {
    return this.#editor.getText() === "";
  }

  get isSuggesting(): boolean {
    return this.#editor.isShowingAutocomplete();
  }

  /** Takes one key, or one whole paste. */
  handleInput(data: string): void {
    // Enter and Tab never choose from a list that was made for other text than is there now.
    const key = parseKey(data);
    if ((key === "enter" || key === "tab") && this.#hasStaleSuggestions()) {
      this.#editor.handleInput(ESCAPE);
    }

    const isPaste = data.startsWith(PASTE_START);
    this.#editor.handleInput(isPaste ? escapePaste(data) : data);
  }

  /** Returns all that any terminal has kept, oldest first. */
  readHistory(): string[] {
    return this.#useHistoryFile(() => readHistory(this.options.historyPath)) ?? [];
  }

  addToHistory(text: string): void {
    if (!text.trim()) return;

    this.#editor.addToHistory(toEditorText(text));
    this.#useHistoryFile(() => appendHistory(this.options.historyPath, text));
  }

  /** Empties the editor into the history. */
  clear(): void {
    this.addToHistory(this.text);
    this.#editor.setText("");
  }

  /** Puts back a message that was refused: after earlier such, and before what was typed since. */
  restore(text: string): void {
    const current = this.#editor.getText();
    const earlier = current.startsWith(this.#restored) ? this.#restored : "";
    const typed = current.slice(earlier.length).replace(/^\n/, "");

    this.#restored = joinParts([earlier, toEditorText(text)], "\n");
    this.#editor.setText(joinParts([this.#restored, typed], "\n"));
  }

  render({ theme, width }: Layout): string[] {
    const lines = this.#editor.render(Math.max(width, MIN_EDITOR_WIDTH));

    // Row 0 is the border, so the prompt goes in the padding of row 1.
    return lines.map((line, row) => (row === 1 ? theme.accent("❯") + line.slice(1) : line));
  }

  #hasStaleSuggestions(): boolean {
    const { line, col } = this.#editor.getCursor();
    const beforeCursor = this.#editor.getLines()[line]?.slice(0, col) ?? "";

    return this.isSuggesting && !this.options.autocomplete.isCurrent(beforeCursor);
  }

  /** The terminal works without its history, so a failure is only a warning. */
  #useHistoryFile<T>(use: () => T): T | undefined {
    try {
      return use();
    } catch (error) {
      this.options.onWarning(`The history is not kept: ${messageOf(error)}`);
      return undefined;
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
