/** Something wrong with a store. */
export interface Problem {
  code: "config" | "permissions" | "leftover" | "damaged" | "newer_format" | "blob" | "unreadable";
  path: string;
  session_id?: string;
  detail: string;
}

/** A problem as it is reported. `manual` needs the user: its detail says what to do. */
export interface Finding extends Problem {
  status: "repairable" | "repaired" | "manual";
  /** Where the file is kept as it was before the repair. */
  backup?: string;
}

/** Reports a problem, having mended it if that was asked for. `mend` returns the path of its backup, if it makes one. */
export function settle(problem: Problem, repair: boolean, mend: () => string | undefined): Finding {
  return repair
    ? { ...problem, status: "repaired", backup: mend() }
    : { ...problem, status: "repairable" };
}
