import { randomBytes } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, rmSync, unlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { errnoOf } from "../base/errors.ts";
import { sha256Hex } from "../base/hash.ts";
import { SCOPES, type Scope } from "../contract/common.ts";
import { storageError } from "./durable.ts";

export const CODE_LIFETIME_MINUTES = 10;
const CODE_PREFIX = "code_";

export interface IssuedCode {
  code: string;
  expires_at: string;
}

interface CodeFile {
  path: string;
  hash: string;
  scope: Scope | undefined;
  expiresAt: number;
}

/** Whether what a caller presented has the form of a code, rather than a token's. */
export function isSignInCode(presented: string): boolean {
  return presented.startsWith(CODE_PREFIX);
}

/**
 * One-time codes that a browser trades for a token. Each is an empty file named HASH.SCOPE.EXPIRY,
 * so any process can issue one without a lock, and of two that redeem it only one can remove it.
 */
export class SignInCodes {
  private readonly dir: string;

  constructor(stateDir: string) {
    this.dir = join(stateDir, "sign-in");
  }

  issue(scope: Scope): IssuedCode {
    const code = CODE_PREFIX + randomBytes(16).toString("hex");
    const expiresAt = Date.now() + CODE_LIFETIME_MINUTES * 60_000;

    try {
      mkdirSync(this.dir, { recursive: true, mode: 0o700 });
      this.removeExpired();
      writeFileSync(join(this.dir, `${sha256Hex(code)}.${scope}.${expiresAt}`), "", {
        mode: 0o600,
      });
    } catch (error) {
      throw storageError(error);
    }
    return { code, expires_at: new Date(expiresAt).toISOString() };
  }

  /** Whether a code can still be redeemed. This does not spend it. */
  isValid(code: string): boolean {
    return this.findFile(code) !== undefined;
  }

  /** Spends a code and returns its scope, or undefined if it is spent, expired or unknown. */
  redeem(code: string): Scope | undefined {
    const file = this.findFile(code);
    if (!file) return undefined;

    try {
      unlinkSync(file.path);
      return file.scope;
    } catch (error) {
      if (errnoOf(error) === "ENOENT") return undefined;
      throw error;
    }
  }

  private removeExpired(): void {
    for (const { path, expiresAt } of this.listFiles()) {
      if (expiresAt <= Date.now()) rmSync(path, { force: true });
    }
  }

  private findFile(code: string): CodeFile | undefined {
    const hash = sha256Hex(code);
    return this.listFiles().find((file) => file.hash === hash && file.expiresAt > Date.now());
  }

  private listFiles(): CodeFile[] {
    if (!existsSync(this.dir)) return [];

    return readdirSync(this.dir).map((name) => {
      const [hash = "", scopeName, expiry] = name.split(".");
      const scope = SCOPES.find((known) => known === scopeName);
      return { path: join(this.dir, name), hash, scope, expiresAt: Number(expiry) };
    });
  }
}
