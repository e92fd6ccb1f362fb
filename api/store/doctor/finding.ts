import type { Obstacle } from "../../contract/problem.ts";

/** Something wrong with a store. */
export interface Problem {
  code:
    | Obstacle
    | "config"
    | "permissions"
    | "leftover"
    | "damaged"
    | "newer_format"
    | "blob"
    | "unreadable"
    | "sandbox"
    | "schedule"
    | "worktree";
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

/** Reports a problem that needs no backup, having mended it if `repair` is set. */
export function reportOrRepair(problem: Problem, repair: boolean, mend: () => void): Finding {
  if (!repair) return { ...problem, status: "repairable" };

  mend();
  return { ...problem, status: "repaired" };
}
