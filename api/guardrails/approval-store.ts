import { createHash } from "node:crypto";
import { renameSync } from "node:fs";
import { join } from "node:path";
import { parseJson } from "../base/json.ts";
import { readIfPresent, replaceFile } from "../store/durable.ts";
import { withLock } from "../store/file-lock.ts";
import { isRecord } from "./rules/parse-rules.ts";
import type { Approval } from "./types.ts";

/** Sessions end without a word to this store, so only their newest approvals are kept. */
const MAX_SESSION_APPROVALS = 1000;

export function hashOf(value: unknown): string {
  const sorted = (_key: string, item: unknown): unknown =>
    isRecord(item)
      ? Object.fromEntries(Object.entries(item).sort(([a], [b]) => (a < b ? -1 : 1)))
      : item;
  return createHash("sha256").update(JSON.stringify(value, sorted)).digest("hex");
}

function hasTexts(value: unknown, ...keys: string[]): value is Record<string, unknown> {
  return isRecord(value) && keys.every((key) => typeof value[key] === "string");
}

function isApproval(value: unknown): value is Approval {
  return (
    hasTexts(value, "id", "scope", "place", "createdAt") &&
    Array.isArray(value.rules) &&
    value.rules.every((rule) => hasTexts(rule, "id", "source")) &&
    (value.scope === "rule" || hasTexts(value.call, "text", "hash"))
  );
}

function parse(text: string): Approval[] | undefined {
  const value = parseJson(text.replace(/^\uFEFF/, ""));
  return Array.isArray(value) && value.every(isApproval) ? value : undefined;
}

/** Approvals that outlast one call, in one file that all of chi's processes share. */
export class ApprovalStore {
  readonly file: string;
  private readonly lock: string;

  constructor(state: string) {
    this.file = join(state, "guardrails", "approvals.json");
    this.lock = join(state, "guardrails", "lock");
  }

  /** A damaged file approves nothing. */
  read(): { approvals: Approval[]; damaged: boolean } {
    const approvals = parse(readIfPresent(this.file) ?? "[]");
    return { approvals: approvals ?? [], damaged: !approvals };
  }

  /** The id follows from the content, so adding an approval twice stores it once. */
  async add(content: Omit<Approval, "id" | "createdAt">): Promise<void> {
    const id = hashOf(content).slice(0, 12);
    await this.change((approvals) => {
      if (approvals.some((approval) => approval.id === id)) return undefined;
      const all = [...approvals, { id, ...content, createdAt: new Date().toISOString() }];
      const expired = all
        .filter(({ scope }) => scope === "session")
        .slice(0, -MAX_SESSION_APPROVALS);
      return all.filter((approval) => !expired.includes(approval));
    });
  }

  remove(id: string): Promise<boolean> {
    return this.change((approvals) => {
      const kept = approvals.filter((approval) => approval.id !== id);
      return kept.length < approvals.length ? kept : undefined;
    });
  }

  private change(edit: (approvals: Approval[]) => Approval[] | undefined): Promise<boolean> {
    return withLock(this.lock, () => {
      const { approvals, damaged } = this.read();
      const edited = edit(approvals);
      if (!edited) return false;
      if (damaged) renameSync(this.file, `${this.file}.damaged-${Date.now()}`);
      replaceFile(this.file, `${JSON.stringify(edited, undefined, 2)}\n`);
      return true;
    });
  }
}
