import { hash, randomBytes, timingSafeEqual } from "node:crypto";
import { chmodSync, existsSync, mkdirSync, realpathSync, statSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import * as z from "zod";
import type { Env } from "../base/env.ts";
import { messageOf } from "../base/errors.ts";
import { CachedFile } from "../config/cached-file.ts";
import { pathsFor } from "../config/paths.ts";
import { SCOPES, type Scope } from "../contract/common.ts";
import { Refusal } from "../contract/refusal.ts";
import { TokenLimits } from "../contract/token-limits.ts";
import { replaceFileAsync, storageError } from "./durable.ts";
import { withLock } from "./file-lock.ts";
import { FolderWatch } from "./folder-watch.ts";
import { createTokenFile, generateToken, readTokenFile } from "./token-file.ts";

export { readTokenFile };

const MAIN_TOKEN_NAME = "main";
const MAX_NAMED_TOKENS = 1000;
const TOKEN_NAME = /^[A-Za-z0-9][\w.@-]{0,63}$/;

/** What a confined token's sessions are held to. */
const Confinement = TokenLimits.omit({ token: true, token_id: true });
export type Confinement = z.infer<typeof Confinement>;

/** An entry of a token file. It is loose, so that a newer chi's fields survive a change here. */
const TokenRecord = z.looseObject({
  name: z.string(),
  scope: z.enum(SCOPES),
  created_at: z.string(),
  sha256: z.string().regex(/^[0-9a-f]{64}$/),
  signed_in: z.boolean().optional(),
  confined: Confinement.loose().optional(),
});
type TokenRecord = z.infer<typeof TokenRecord>;

/** A confined token can only send. Any higher scope could lift its own limits. */
const ConfinedRecord = TokenRecord.extend({
  scope: z.literal("send"),
}).required({ confined: true });

/** A token as it is listed. */
export interface TokenInfo {
  name: string;
  scope: Scope;
  created_at: string;
  confined?: Confinement;
}

/** Who presented a token. */
export interface TokenHolder {
  name: string;
  /** Tells a token from a later one of the same name. It is no secret. */
  id: string;
  scope: Scope;
  limits?: TokenLimits;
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

type RecordFile = CachedFile<{ records: TokenRecord[]; credentials: Credential[] }>;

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
  private readonly namedFile: RecordFile;
  /** Release 0.1.0 would take a confined token for a whole one, and so must never see it. */
  private readonly confinedFile: RecordFile;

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

    this.namedFile = openRecordFile(join(stateDir, "tokens.json"), TokenRecord);
    this.confinedFile = openRecordFile(join(stateDir, "tokens-confined.json"), ConfinedRecord);
  }

  /** Returns the main token, which is created if the state folder has none. */
  main(): string {
    this.secureStateDir();
    const { path } = this.mainFile;
    if (this.tokenFile === undefined && !this.mainFile.get()) createTokenFile(path);

    const main = this.mainFile.get();
    if (!main) throw this.createNoFileError();
    return main.token;
  }

  /** Creates a named token and returns it. It cannot be read again. */
  create(name: string, scope: Scope, marks: Pick<TokenRecord, "signed_in"> = {}): Promise<string> {
    return this.addToken(this.namedFile, name, scope, marks);
  }

  /** As `create`, for a token that reaches only its own sessions and holds them to limits. */
  createConfined(name: string, confined: Confinement): Promise<string> {
    return this.addToken(this.confinedFile, name, "send", { confined });
  }

  private async addToken(
    file: RecordFile,
    name: string,
    scope: Scope,
    marks: Partial<TokenRecord>,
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
    await this.updateRecords(file, (records) => {
      checkCanAdd(this.list(), name);

      const created_at = new Date().toISOString();
      const hash = sha256(token).toString("hex");
      return [...records, { name, scope, created_at, sha256: hash, ...marks }];
    });
    return token;
  }

  /** Creates a token for one browser. `device` has the words that tell it from others. */
  async signIn(scope: Scope, device: string[] = []): Promise<BrowserToken> {
    const name = ["web", ...device, randomBytes(3).toString("hex")].join("-");
    const token = await this.create(name, scope, { signed_in: true });
    return { token, name, scope };
  }

  /** Revokes a token only if `signIn` made it: a pasted one may be in use elsewhere. */
  async signOut(name: string): Promise<void> {
    await this.updateRecords(this.namedFile, (records) =>
      records.filter((record) => !record.signed_in || record.name !== name),
    );
  }

  /** Lists the named tokens, oldest first. */
  list(): TokenInfo[] {
    const records = [this.namedFile, this.confinedFile].flatMap((file) => file.get().records);

    return records
      .map(({ name, scope, created_at, confined }) => ({ name, scope, created_at, confined }))
      .sort((a, b) => a.created_at.localeCompare(b.created_at));
  }

  /** Returns the limits of the confined token with this id, unless it has been revoked. */
  findLimits(id: string): TokenLimits | undefined {
    const { credentials } = this.confinedFile.get();
    return credentials.find(({ holder }) => holder.id === id)?.holder.limits;
  }

  async revoke(name: string): Promise<void> {
    if (name === MAIN_TOKEN_NAME) {
      const detail = `The main token cannot be revoked. Replace it in ${this.mainFile.path}.`;
      throw new Refusal("invalid_request", detail);
    }

    // Release 0.1.0 can give a token the name of a confined one, and then both go.
    const isNamed = (record: TokenRecord): boolean => isSameName(record.name, name);
    const files = [this.namedFile, this.confinedFile].filter((file) =>
      file.get().records.some(isNamed),
    );
    if (files.length === 0) {
      const detail = `No token is named ${JSON.stringify(name)}. "chi token ls" lists them.`;
      throw new Refusal("not_found", detail);
    }

    for (const file of files) {
      await this.updateRecords(file, (records) => records.filter((record) => !isNamed(record)));
    }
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

  /** As `holds`, but a file that cannot be used gives its refusal, since it may have the token. */
  getStanding(id: string): "accepted" | "revoked" | Refusal {
    if (this.holds(id)) return "accepted";

    const results = [this.mainFile.result(), this.namedFile.result(), this.confinedFile.result()];
    const refusal = results.find((result) => result instanceof Refusal);
    if (refusal) return refusal;

    const isFileMissing = this.tokenFile !== undefined && !this.mainFile.result();
    return isFileMissing ? this.createNoFileError() : "revoked";
  }

  /** Returns the id of the named token that now has this name. */
  findNamedId(name: string): string | undefined {
    return this.namedFile.get().credentials.find(({ holder }) => holder.name === name)?.holder.id;
  }

  /** Returns the file that a holder's token is in, if that is not in the state folder. */
  findOwnFile({ name }: TokenHolder): string | undefined {
    const isInOwnFile = name === MAIN_TOKEN_NAME && this.tokenFile !== undefined;
    return isInOwnFile ? this.mainFile.path : undefined;
  }

  private createNoFileError(): Refusal {
    return new Refusal("bad_config", `The token file ${this.mainFile.path} does not exist.`);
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

    const listener = { changed: checkForChange, replaced: checkForChange };
    const watchers = this.listTokenFolders().map((folder) => new FolderWatch(folder, listener));
    // A change may have come before the watchers began.
    checkForChange();

    return () => {
      for (const watcher of watchers) watcher.stop();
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

    for (const file of [this.confinedFile, this.namedFile]) {
      const named = file.result();
      if (!(named instanceof Refusal)) credentials.push(...named.credentials);
    }

    return credentials;
  }

  private async updateRecords(
    file: RecordFile,
    update: (records: TokenRecord[]) => TokenRecord[],
  ): Promise<void> {
    this.secureStateDir();

    await withLock(join(this.stateDir, "tokens.lock"), async () => {
      const records = update(file.get().records);
      await replaceFileAsync(file.path, `${JSON.stringify(records, null, 2)}\n`);
    });
  }

  /** Makes sure that the state folder exists, and that no other user can enter it. */
  private secureStateDir(): void {
    try {
      mkdirSync(this.stateDir, { recursive: true, mode: 0o700 });
      if (statSync(this.stateDir).mode & 0o077) chmodSync(this.stateDir, 0o700);
    } catch (error) {
      const explained = storageError(error);
      if (explained instanceof Refusal) throw explained;

      const detail = `chi cannot use its state folder (${messageOf(error)}). Set XDG_STATE_HOME.`;
      throw new Refusal("bad_config", detail);
    }
  }
}

function sha256(data: string | Buffer): Buffer {
  return hash("sha256", data, "buffer");
}

function createCredential(name: string, scope: Scope, digest: Buffer): Credential {
  const id = sha256(digest).toString("hex", 0, 8);
  return { digest, holder: { name, scope, id } };
}

function openRecordFile(path: string, schema: z.ZodType<TokenRecord>): RecordFile {
  return new CachedFile(path, (text) => {
    const records = parseRecords(text, path, schema);
    return { records, credentials: records.map(toCredential) };
  });
}

function toCredential({ name, scope, sha256: hash, confined }: TokenRecord): Credential {
  const { digest, holder } = createCredential(name, scope, Buffer.from(hash, "hex"));
  if (confined === undefined) return { digest, holder };

  const limits = { token: name, token_id: holder.id, ...Confinement.parse(confined) };
  return { digest, holder: { ...holder, limits } };
}

function isSameName(a: string, b: string): boolean {
  return a.toLowerCase() === b.toLowerCase();
}

function checkCanAdd(records: TokenInfo[], name: string): void {
  const takenNames = [MAIN_TOKEN_NAME, ...records.map((record) => record.name)];
  if (takenNames.some((taken) => isSameName(taken, name))) {
    throw new Refusal("conflict", `There is already a token named ${name}. Pick another name.`);
  }
  if (records.length >= MAX_NAMED_TOKENS) {
    throw new Refusal("conflict", `There are ${MAX_NAMED_TOKENS} tokens. Revoke some first.`);
  }
}

function parseRecords(
  text: string | undefined,
  path: string,
  schema: z.ZodType<TokenRecord>,
): TokenRecord[] {
  try {
    return z.array(schema).parse(JSON.parse(text ?? "[]"));
  } catch (error) {
    const cause = error instanceof SyntaxError ? messageOf(error) : "an entry is not a token";
    throw new Refusal(
      "bad_config",
      `${path} is damaged (${cause}). Mend it, or delete it to revoke every token in it.`,
    );
  }
}
