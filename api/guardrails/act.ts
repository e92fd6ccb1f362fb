/** Stands in a word or a path for text that only running the command would tell. No real argument can hold it. */
export const UNKNOWN = "\0";

export function isKnown(text: string): boolean {
  return !text.includes(UNKNOWN);
}

/** A last name made of wildcards alone, such as `*`, `.*` or `[a-z]*`. */
export const EVERYTHING = /(\/\.?(\?|\[[^\]/]*\])*\*+)+$/;

/** `list` sees names and sizes only; `use` is handed to a program that may read or write it. */
export type Access = "list" | "read" | "use" | "write";

export interface Touch {
  access: Access;
  /** Absolute as spelt, or starting with UNKNOWN. */
  path: string;
  /** Where the kernel would land. */
  real: string;
  /** Whether everything below is reached too, or all but hidden names. */
  depth?: "all" | "visible";
  removes?: boolean;
  /** How else what is there now would be gone from this path. An append or an edit in place is neither. */
  displaces?: "move" | "overwrite";
}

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

/** One thing that a call would do: a simple command, a file tool's use of one path, or a call with no known effects. */
export interface Act {
  /** As the caller wrote it. */
  text: string;
  touches: Touch[];
  readOnly: boolean;
  command?: SimpleCommand;
  /** Why chi cannot tell what this would do. */
  unclear?: string;
}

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
