import { createHash, randomBytes } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, rmSync, unlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { errnoOf } from "../base/errors.ts";
import { SCOPES, type Scope } from "../contract/common.ts";
import { storageError } from "./durable.ts";

export const CODE_MINUTES = 10;
const PREFIX = "code_";

export const isSignInCode = (presented: string): boolean => presented.startsWith(PREFIX);

const hashOf = (code: string): string => createHash("sha256").update(code).digest("hex");

interface Entry {
  path: string;
  hash: string;
  scope: Scope | undefined;
  expires: number;
}

/**
 * One-time codes that a browser trades for a token. Each is an empty file named for its hash, scope and end, so any
 * process can issue one without a lock, and of two that redeem it only one can remove the file.
 */
export class SignInCodes {
  private readonly folder: string;

  constructor(stateDir: string) {
    this.folder = join(stateDir, "sign-in");
  }

  issue(scope: Scope): { code: string; expires_at: string } {
    const code = PREFIX + randomBytes(16).toString("hex");
    const expires = Date.now() + CODE_MINUTES * 60_000;
    try {
      mkdirSync(this.folder, { recursive: true, mode: 0o700 });
      for (const entry of this.entries())
        if (entry.expires <= Date.now()) rmSync(entry.path, { force: true });
      writeFileSync(join(this.folder, `${hashOf(code)}.${scope}.${expires}`), "", { mode: 0o600 });
    } catch (error) {
      throw storageError(error);
    }
    return { code, expires_at: new Date(expires).toISOString() };
  }

  holds(code: string): boolean {
    return this.find(code) !== undefined;
  }

  /** Spends a code and returns its scope, unless it is spent, out of date or unknown. */
  redeem(code: string): Scope | undefined {
    const entry = this.find(code);
    try {
      if (entry) unlinkSync(entry.path);
      return entry?.scope;
    } catch (error) {
      if (errnoOf(error) === "ENOENT") return undefined;
      throw error;
    }
  }

  private find(code: string): Entry | undefined {
    const hash = hashOf(code);
    return this.entries().find((entry) => entry.hash === hash && entry.expires > Date.now());
  }

  private entries(): Entry[] {
    return (existsSync(this.folder) ? readdirSync(this.folder) : []).map((name) => {
      const [hash = "", scope, expires] = name.split(".");
      const path = join(this.folder, name);
      return {
        path,
        hash,
        scope: SCOPES.find((known) => known === scope),
        expires: Number(expires),
      };
    });
  }
}
