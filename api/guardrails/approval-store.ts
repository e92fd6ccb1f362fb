import { renameSync } from "node:fs";
import { join, relative } from "node:path";
import { sha256Hex } from "../base/hash.ts";
import { isObject, parseJson } from "../base/json.ts";
import { readIfPresent, replaceFileAsync } from "../store/durable.ts";
import { withLock } from "../store/file-lock.ts";
import type { CallContext } from "./call-context.ts";
import { truncate } from "./decide.ts";
import type { StoredApproval } from "./types.ts";

/** Sessions end without a word to this store, so only their newest approvals are kept. */
const MAX_SESSION_APPROVALS = 1000;

const ID_LENGTH = 12;

/** Approvals that outlast one call, in one file that all of chi's processes share. */
export class ApprovalStore {
  readonly file: string;
  private readonly lock: string;

  constructor(state: string) {
    this.file = join(state, "guardrails", "approvals.json");
    this.lock = join(state, "guardrails", "lock");
  }

  /** A damaged file approves nothing. */
  read(): { approvals: StoredApproval[]; damaged: boolean } {
    const approvals = parseApprovals(readIfPresent(this.file) ?? "[]");
    return { approvals: approvals ?? [], damaged: !approvals };
  }

  /** The id follows from the content, so adding an approval twice stores it once. */
  async add(content: Omit<StoredApproval, "id" | "createdAt">): Promise<void> {
    const id = hashJson(content).slice(0, ID_LENGTH);

    await this.change((approvals) => {
      if (approvals.some((approval) => approval.id === id)) return undefined;

      const all = [...approvals, { id, ...content, createdAt: new Date().toISOString() }];
      const expired = all
        .filter(({ scope }) => scope === "session")
        .slice(0, -MAX_SESSION_APPROVALS);
      return all.filter((approval) => !expired.includes(approval));
    });
  }

  /** Returns false when there is no approval with this id. */
  remove(id: string): Promise<boolean> {
    return this.change((approvals) => {
      const kept = approvals.filter((approval) => approval.id !== id);
      return kept.length < approvals.length ? kept : undefined;
    });
  }

  /**
   * Edits the list under the lock. `edit` returns undefined to leave it, and then this is false.
   */
  private change(
    edit: (approvals: StoredApproval[]) => StoredApproval[] | undefined,
  ): Promise<boolean> {
    return withLock(this.lock, async () => {
      const { approvals, damaged } = this.read();
      const edited = edit(approvals);
      if (!edited) return false;

      if (damaged) renameSync(this.file, `${this.file}.damaged-${Date.now()}`);
      await replaceFileAsync(this.file, `${JSON.stringify(edited, undefined, 2)}\n`);
      return true;
    });
  }
}

/** Whether an approval was given in this session or this repository, as its scope requires. */
export function holdsIn(
  { scope, place }: StoredApproval,
  sessionId: string | undefined,
  repo: string,
): boolean {
  return place === (scope === "session" ? sessionId : repo);
}

/** Returns the approvals that hold here, and are for this call or for a whole rule. */
export function selectApprovalsFor(context: CallContext, all: StoredApproval[]): StoredApproval[] {
  const here = all.filter((approval) =>
    holdsIn(approval, context.call.sessionId, context.repo.common),
  );
  if (here.length === 0) return [];

  const { hash } = identifyCall(context);
  return here.filter(({ scope, call }) => scope === "rule" || call?.hash === hash);
}

/**
 * Returns what makes two calls the same: the command and where in the work tree it runs, or else
 * the files, or else the arguments. The hashes are stored, so what goes into them must not change.
 */
export function identifyCall({ call, disk, repo }: CallContext): { text: string; hash: string } {
  const { command, cwd = call.dir, reads = [], writes = [] } = call.effects;
  const getPortablePath = (path: string): string => {
    const real = disk.real(path);
    const inside = relative(repo.root, real);
    return inside.startsWith("..") ? real : inside;
  };

  const paths = [...reads, ...writes].map(getPortablePath);
  const hasEffects = command !== undefined || paths.length > 0;
  const content = hasEffects ? [command, paths, call.arguments.env] : call.arguments;
  const text = command ?? (paths.join(" ") || JSON.stringify(call.arguments));

  return {
    text: truncate(`${call.tool} ${text}`),
    hash: hashJson([call.tool, command && getPortablePath(cwd), content]),
  };
}

/** The order of an object's keys makes no difference to the hash. */
function hashJson(value: unknown): string {
  return sha256Hex(JSON.stringify(value, sortKeys));
}

function sortKeys(_key: string, value: unknown): unknown {
  if (!isObject(value)) return value;
  return Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)));
}

/** Returns undefined for a damaged file. */
function parseApprovals(text: string): StoredApproval[] | undefined {
  const value = parseJson(text.replace(/^\uFEFF/, ""));
  return Array.isArray(value) && value.every(isApproval) ? value : undefined;
}

function isApproval(value: unknown): value is StoredApproval {
  if (!hasStrings(value, "id", "scope", "place", "createdAt")) return false;
  if (value.scope !== "rule" && !hasStrings(value.call, "text", "hash")) return false;

  return (
    Array.isArray(value.rules) && value.rules.every((rule) => hasStrings(rule, "id", "source"))
  );
}

function hasStrings(value: unknown, ...keys: string[]): value is Record<string, unknown> {
  return isObject(value) && keys.every((key) => typeof value[key] === "string");
}
