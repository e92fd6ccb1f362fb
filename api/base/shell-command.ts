/** A word that means only itself in every shell. */
const PLAIN_SHELL_WORD = /^[\w./:,+-][\w./:,+@=-]*$/;

/** Returns a command that bash, zsh and fish all read back as these words. */
export function formatShellCommand(words: readonly string[]): string {
  return words.map(quoteForShell).join(" ");
}

function quoteForShell(word: string): string {
  if (PLAIN_SHELL_WORD.test(word)) return word;

  // Fish obeys a backslash inside single quotes, so those go outside the quotes too.
  return `'${word.replace(/['\\]/g, "'\\$&'")}'`;
}
