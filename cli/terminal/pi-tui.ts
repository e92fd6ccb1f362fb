// pi-tui's modules, one by one. Its index also loads ProcessTerminal, which needs `import.meta` and
// so cannot run in a chunk of the build. `Tty` stands in for it.
export type {
  AutocompleteItem,
  AutocompleteProvider,
} from "@earendil-works/pi-tui/dist/autocomplete.js";
export { Editor } from "@earendil-works/pi-tui/dist/components/editor.js";
export { Input } from "@earendil-works/pi-tui/dist/components/input.js";
export { Markdown, type MarkdownTheme } from "@earendil-works/pi-tui/dist/components/markdown.js";
export type { SelectListTheme } from "@earendil-works/pi-tui/dist/components/select-list.js";
export { matchesKey, parseKey, setKittyProtocolActive } from "@earendil-works/pi-tui/dist/keys.js";
export { StdinBuffer } from "@earendil-works/pi-tui/dist/stdin-buffer.js";
export type { Terminal } from "@earendil-works/pi-tui/dist/terminal.js";
export { setCapabilities } from "@earendil-works/pi-tui/dist/terminal-image.js";
export { type Component, TUI } from "@earendil-works/pi-tui/dist/tui.js";
export {
  truncateToWidth,
  visibleWidth,
  wrapTextWithAnsi,
} from "@earendil-works/pi-tui/dist/utils.js";
