import { createHash, randomBytes, timingSafeEqual } from "node:crypto";
import {
  chmodSync,
  existsSync,
  type FSWatcher,
  mkdirSync,
  realpathSync,
  statSync,
  watch,
} from "node:fs";
import { dirname, join, resolve } from "node:path";
import * as z from "zod";
import type { Env } from "../base/env.ts";
import { messageOf } from "../base/errors.ts";
import { CachedFile } from "../config/cached-file.ts";
import { pathsFor } from "../config/paths.ts";
import { SCOPES, type Scope } from "../contract/common.ts";
import { Refusal } from "../contract/refusal.ts";
import { replaceFile, storageError } from "./durable.ts";
import { withLock } from "./file-lock.ts";
import { createTokenFile, generateToken, readTokenFile } from "./token-file.ts";

export { readTokenFile };

const MAIN_TOKEN_NAME = "main";
const MAX_NAMED_TOKENS = 1000;
const TOKEN_NAME = /^[A-Za-z0-9][\w.@-]{0,63}$/;

/** An entry of tokens.json. It is loose, so that a newer chi's fields survive a change by this one. */
const TokenRecord = z.looseObject({
  name: z.string(),
  scope: z.enum(SCOPES),
  created_at: z.string(),
  sha256: z.string().regex(/^[0-9a-f]{64}$/),
  signed_in: z.boolean().optional(),
});
type TokenRecord = z.infer<typeof TokenRecord>;

/** Who presented a token. */
export interface TokenHolder {
  name: string;
  /** Tells a token from a later one of the same name. It is no secret. */
  id: string;
  scope: Scope;
}

export interface BrowserToken {
  token: string;
  name: string;
  scope: Scope;
}

interface Credential {
  digest: Buffer;
  holder: TokenHolder;
}

/** Opens this machine's tokens, for the command line. */
export function openTokens(env: Env): Tokens {
  return new Tokens(pathsFor(env).state);
}

/**
 * The tokens that a server accepts, as they are on disk at each call. The main token is a file of
 * plain text, and has every scope. Of the named ones, only hashes are kept.
 */
export class Tokens {
  private readonly mainFile: CachedFile<{ token: string; credential: Credential } | undefined>;
  private readonly namedFile: CachedFile<{ records: TokenRecord[]; credentials: Credential[] }>;

  /** With a `tokenFile`, its token takes the place of the one in the state folder. */
  constructor(
    private readonly stateDir: string,
    private readonly tokenFile?: string,
  ) {
    const mainPath = resolve(tokenFile ?? join(stateDir, "token"));
    this.mainFile = new CachedFile(mainPath, (text) => {
      if (text === undefined) return undefined;

      const token = readTokenFile(text, mainPath);
      return { token, credential: createCredential(MAIN_TOKEN_NAME, "admin", sha256(token)) };
    });

    const namedPath = join(stateDir, "tokens.json");
    this.namedFile = new CachedFile(namedPath, (text) => {
      const records = parseRecords(text, namedPath);
      const credentials = records.map((record) =>
        createCredential(record.name, record.scope, Buffer.from(record.sha256, "hex")),
      );
      return { records, credentials };
    });
  }

  /** Returns the main token, which is created if the state folder has none. */
  main(): string {
    this.secureStateDir();
    const { path } = this.mainFile;
    if (this.tokenFile === undefined && !this.mainFile.get()) createTokenFile(path);

    const main = this.mainFile.get();
    if (!main) throw new Refusal("bad_config", `The token file ${path} does not exist.`);
    return main.token;
  }

  /** Creates a named token and returns it. It cannot be read again. */
  async create(
    name: string,
    scope: Scope,
    marks: Pick<TokenRecord, "signed_in"> = {},
  ): Promise<string> {
    if (!TOKEN_NAME.test(name)) {
      throw new Refusal(
        "invalid_request",
        "A token's name is up to 64 letters, digits and . _ @ -, such as ci-deploy.",
      );
    }
    if (!SCOPES.includes(scope)) {
      throw new Refusal("invalid_request", `A scope is one of ${SCOPES.join(", ")}.`);
    }

    const token = generateToken();
    await this.updateRecords((records) => {
      checkCanAdd(records, name);

      const created_at = new Date().toISOString();
      const hash = sha256(token).toString("hex");
      return [...records, { name, scope, created_at, sha256: hash, ...marks }];
    });
    return token;
  }

  /** Creates a token for one browser. */
  async signIn(scope: Scope): Promise<BrowserToken> {
    const name = `web-${randomBytes(3).toString("hex")}`;
    const token = await this.create(name, scope, { signed_in: true });
    return { token, name, scope };
  }

  /** Revokes a token only if `signIn` made it: a pasted one may be in use elsewhere. */
  async signOut(name: string): Promise<void> {
    await this.updateRecords((records) =>
      records.filter((record) => !record.signed_in || record.name !== name),
    );
  }

  /** Lists the named tokens, oldest first. */
  list(): { name: string; scope: Scope; created_at: string }[] {
    const { records } = this.namedFile.get();
    return records.map(({ name, scope, created_at }) => ({ name, scope, created_at }));
  }

  async revoke(name: string): Promise<void> {
    if (name === MAIN_TOKEN_NAME) {
      const detail = `The main token cannot be revoked. Replace it in ${this.mainFile.path}.`;
      throw new Refusal("invalid_request", detail);
    }

    await this.updateRecords((records) => {
      const kept = records.filter((record) => !isSameName(record.name, name));
      if (kept.length < records.length) return kept;

      const detail = `No token is named ${JSON.stringify(name)}. "chi token ls" lists them.`;
      throw new Refusal("not_found", detail);
    });
  }

  /** Finds a token's holder. Every hash is compared, so the time taken gives no token away. */
  identify(presented: string): TokenHolder | undefined {
    const digest = sha256(presented);
    const matches = this.getCredentials().filter((each) => timingSafeEqual(each.digest, digest));
    return matches[0]?.holder;
  }

  /** Whether the token with this id is still accepted. */
  holds(id: string): boolean {
    return this.getCredentials().some(({ holder }) => holder.id === id);
  }

  /** Calls back whenever any process changes the accepted tokens, until the result is called. */
  watch(onChange: () => void): () => void {
    this.secureStateDir();

    let knownIds = this.joinIds();
    const checkForChange = (): void => {
      const ids = this.joinIds();
      if (ids === knownIds) return;

      knownIds = ids;
      onChange();
    };

    const watchers = this.listTokenFolders().map((folder) => watchFolder(folder, checkForChange));
    // A change may have come before the watchers began.
    checkForChange();

    return () => {
      for (const watcher of watchers) watcher.close();
    };
  }

  private joinIds(): string {
    const ids = this.getCredentials().map(({ holder }) => holder.id);
    return ids.join();
  }

  /** Folders are watched rather than files, because a file that is replaced is a new file. */
  private listTokenFolders(): string[] {
    const { path } = this.mainFile;
    const target = existsSync(path) ? realpathSync(path) : path;
    const folders = new Set([resolve(this.stateDir), dirname(path), dirname(target)]);
    return [...folders].filter((folder) => existsSync(folder));
  }

  /** A file that cannot be used lets nobody in. `main` and `list` say what is wrong with it. */
  private getCredentials(): Credential[] {
    const credentials: Credential[] = [];

    const main = this.mainFile.result();
    if (main && !(main instanceof Refusal)) credentials.push(main.credential);

    const named = this.namedFile.result();
    if (!(named instanceof Refusal)) credentials.push(...named.credentials);

    return credentials;
  }

  private async updateRecords(update: (records: TokenRecord[]) => TokenRecord[]): Promise<void> {
    this.secureStateDir();

    await withLock(join(this.stateDir, "tokens.lock"), () => {
      const records = update(this.namedFile.get().records);
      replaceFile(this.namedFile.path, `${JSON.stringify(records, null, 2)}\n`);
    });
  }

  /** Makes sure that the state folder exists, and that no other user can enter it. */
  private secureStateDir(): void {
    try {
      mkdirSync(this.stateDir, { recursive: true, mode: 0o700 });
      if (statSync(this.stateDir).mode & 0o077) chmodSync(this.stateDir, 0o700);
    } catch (error) {
      const diskFull = storageError(error);
      if (diskFull instanceof Refusal) throw diskFull;

      const detail = `chi cannot use its state folder (${messageOf(error)}). Set XDG_STATE_HOME.`;
      throw new Refusal("bad_config", detail);
    }
  }
}

function sha256(data: string | Buffer): Buffer {
  return createHash("sha256").update(data).digest();
}

function createCredential(name: string, scope: Scope, digest: Buffer): Credential {
  const id = sha256(digest).toString("hex", 0, 8);
  return { digest, holder: { name, scope, id } };
}

function isSameName(a: string, b: string): boolean {
  return a.toLowerCase() === b.toLowerCase();
}

function checkCanAdd(records: TokenRecord[], name: string): void {
  const takenNames = [MAIN_TOKEN_NAME, ...records.map((record) => record.name)];
  if (takenNames.some((taken) => isSameName(taken, name))) {
    throw new Refusal("conflict", `There is already a token named ${name}. Pick another name.`);
  }
  if (records.length >= MAX_NAMED_TOKENS) {
    throw new Refusal("conflict", `There are ${MAX_NAMED_TOKENS} tokens. Revoke some first.`);
  }
}

function parseRecords(text: string | undefined, path: string): TokenRecord[] {
  try {
    return z.array(TokenRecord).parse(JSON.parse(text ?? "[]"));
  } catch (error) {
    const cause = error instanceof SyntaxError ? messageOf(error) : "an entry is not a token";
    throw new Refusal(
      "bad_config",
      `${path} is damaged (${cause}). Mend it, or delete it to revoke every named token.`,
    );
  }
}

function watchFolder(folder: string, onEvent: () => void): FSWatcher {
  try {
    return watch(folder, { persistent: false }, onEvent).on("error", onEvent);
  } catch (error) {
    throw new Refusal(
      "unavailable",
      `chi cannot watch for revoked tokens (${messageOf(error)}). ` +
        "On Linux, raise fs.inotify.max_user_instances and max_user_watches.",
    );
  }
}
