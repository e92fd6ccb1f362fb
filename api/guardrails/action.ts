/**
 * Stands in a word or a path for text that only running the command would tell. No real argument
 * can hold it.
 */
export const UNKNOWN = "\0";

/** Whether all of a text is known without running anything. */
export function isKnown(text: string): boolean {
  return !text.includes(UNKNOWN);
}

/** A last name made of wildcards alone, such as `*`, `.*` or `[a-z]*`. */
export const TRAILING_WILDCARD = /(\/\.?(\?|\[[^\]/]*\])*\*+)+$/;

/** `list` sees names and sizes only; `use` is handed to a program that may read or write it. */
export type Operation = "list" | "read" | "use" | "write";

/** One path that a call would use, and how. */
export interface FileAccess {
  operation: Operation;
  /** Absolute as spelt, or starting with UNKNOWN. */
  path: string;
  /** Where the kernel would land. */
  real: string;
  /** Whether everything below is reached too, or all but hidden names. */
  depth?: "all" | "visible";
  removes?: boolean;
  /** Set when the present content would leave this path. An append or an edit does not count. */
  displaces?: "move" | "overwrite";
  /** The shell opens it for the command, as in `> file`. */
  isRedirection?: boolean;
}

/** A git command, parsed as far as the rules need. */
export interface GitCall {
  subcommand: string;
  args: string[];
  /** Keys set by `-c`. */
  settings: string[];
  /** The resolved folders that it may act in. */
  dirs: string[];
  /** Whether it would overwrite the uncommitted changes of a whole work tree. */
  restoresAll: boolean;
}

/**
 * One thing that a call would do: a simple command, a file tool's use of one path, or a call with
 * no known effects. Rules are matched against actions.
 */
export interface Action {
  /** As the caller wrote it. */
  text: string;
  accesses: FileAccess[];
  readOnly: boolean;
  command?: SimpleCommand;
  /** Why chi cannot tell what this would do. */
  unclearReason?: string;
}

/** One program with its arguments, as the shell would start it. */
export interface SimpleCommand {
  /** The base name in lower case. Empty for a bare redirection. */
  program: string;
  /** With quotes removed and known variables replaced. */
  args: string[];
  /** The resolved folders that it may run in. */
  dirs: readonly string[];
  /** The variables that the call sets or removes for it; `*` when it clears them all. */
  changedEnv: string[];
  /** Its standard input, where the call spells that out. */
  input?: string;
  /** Whether a pipe or a redirection feeds it. */
  piped: boolean;
  /** The programs whose output it runs as code. */
  runsOutputOf: string[];
  git?: GitCall;
}

/** Creates the action for text of which chi cannot tell what it would do. */
export function createUnclearAction(text: string, reason: string): Action {
  return { text, accesses: [], readOnly: false, unclearReason: reason };
}
