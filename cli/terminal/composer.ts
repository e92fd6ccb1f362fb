import { forTerminal } from "../escape.ts";
import { messageOf } from "../local.ts";
import type { Layout } from "./entry-lines.ts";
import { appendHistory, readHistory } from "./history.ts";
import { Editor, type TUI } from "./pi-tui.ts";
import type { Theme } from "./theme.ts";

/** The editor would turn a pasted tab into spaces, which breaks a Makefile. This stands for one until it is sent. */
const TAB = "␉";
const forEditor = (text: string): string =>
  forTerminal(text.replace(/\r\n?/g, "\n")).replaceAll("\t", TAB);
const fromEditor = (text: string): string => text.replaceAll(TAB, "\t");

const PASTE = ["\x1b[200~", "\x1b[201~"] as const;

/** The editor, with a history that outlives the process. */
export class Composer {
  readonly editor: Editor;

  constructor(
    tui: TUI,
    theme: Theme,
    private readonly historyPath: string,
    private readonly on: { submit(text: string): void; trouble(text: string): void },
  ) {
    this.editor = new Editor(
      tui,
      { borderColor: theme.dim, selectList: theme.list },
      { paddingX: 2 },
    );
    this.editor.setAutocompleteMaxVisible(8);
    this.editor.onSubmit = (text) => text && on.submit(fromEditor(text));
    this.#withHistory(() => {
      for (const text of readHistory(historyPath).slice(-100))
        this.editor.addToHistory(forEditor(text));
    });
  }

  get text(): string {
    return fromEditor(this.editor.getExpandedText());
  }

  press(data: string): void {
    const [open, close] = PASTE;
    // Under tmux with extended keys, a line break inside a paste comes as the key Ctrl+J.
    const pasted = data.slice(open.length, -close.length).replaceAll("\x1b[106;5u", "\n");
    this.editor.handleInput(data.startsWith(open) ? open + forEditor(pasted) + close : data);
  }

  remember(text: string): void {
    if (!text.trim()) return;
    this.editor.addToHistory(forEditor(text));
    this.#withHistory(() => appendHistory(this.historyPath, text));
  }

  /** Empties the editor into the history. */
  clear(): void {
    this.remember(this.text);
    this.editor.setText("");
  }

  /** Puts back a message that was refused, before whatever has been typed since. */
  restore(text: string): void {
    this.editor.setText([forEditor(text), this.editor.getText()].filter(Boolean).join("\n"));
  }

  lines({ theme, width }: Layout): string[] {
    const lines = this.editor.render(Math.max(width, 12));
    return lines.map((line, row) => (row === 1 ? theme.accent("❯") + line.slice(1) : line));
  }

  #withHistory(use: () => void): void {
    try {
      use();
    } catch (error) {
      this.on.trouble(`The history is not kept: ${messageOf(error)}`);
    }
  }
}
