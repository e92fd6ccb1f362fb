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
import { messageOf } from "../base/errors.ts";
import { CachedFile } from "../config/cached-file.ts";
import { SCOPES, type Scope } from "../contract/common.ts";
import { Refusal } from "../contract/refusal.ts";
import { replaceFile, storageError } from "./durable.ts";
import { withLock } from "./file-lock.ts";
import { createTokenFile, newToken, tokenIn } from "./token-file.ts";

const MAIN = "main";
const MAX_NAMED = 1000;

// Loose, so that fields which a newer chi wrote survive a change by this one.
const Named = z.looseObject({
  name: z.string(),
  scope: z.enum(SCOPES),
  created_at: z.string(),
  sha256: z.string().regex(/^[0-9a-f]{64}$/),
  signed_in: z.boolean().optional(),
});
type Named = z.infer<typeof Named>;

/** Who presented a token. `id` tells a token from a later one of the same name, and is no secret. */
export interface Holder {
  name: string;
  id: string;
  scope: Scope;
}

interface Key {
  digest: Buffer;
  holder: Holder;
}

const sha256 = (data: string | Buffer): Buffer => createHash("sha256").update(data).digest();

function keyOf(name: string, scope: Scope, digest: Buffer): Key {
  return { digest, holder: { name, scope, id: sha256(digest).toString("hex", 0, 8) } };
}

function namedIn(text: string | undefined, path: string): Named[] {
  try {
    return z.array(Named).parse(JSON.parse(text ?? "[]"));
  } catch (error) {
    const why = error instanceof SyntaxError ? messageOf(error) : "an entry is not a token";
    throw new Refusal(
      "bad_config",
      `${path} is damaged (${why}). Mend it, or delete it to revoke every named token.`,
    );
  }
}

function watchFolder(folder: string, onEvent: () => void): FSWatcher {
  try {
    return watch(folder, { persistent: false }, onEvent).on("error", onEvent);
  } catch (error) {
    const wayOut = "On Linux, raise fs.inotify.max_user_instances and max_user_watches";
    throw new Refusal(
      "unavailable",
      `chi cannot watch for revoked tokens (${messageOf(error)}). ${wayOut}.`,
    );
  }
}

/** The main token and the named ones, as they are on disk at each call. */
export class Tokens {
  private readonly mainFile: CachedFile<{ token: string; key: Key } | undefined>;
  private readonly namedFile: CachedFile<{ named: Named[]; keys: Key[] }>;

  /** With a `tokenFile`, its token takes the place of the one in the state folder. */
  constructor(
    private readonly stateDir: string,
    private readonly tokenFile?: string,
  ) {
    const mainPath = resolve(tokenFile ?? join(stateDir, "token"));
    this.mainFile = new CachedFile(mainPath, (text) => {
      if (text === undefined) return undefined;
      const token = tokenIn(text, mainPath);
      return { token, key: keyOf(MAIN, "admin", sha256(token)) };
    });
    const namedPath = join(stateDir, "tokens.json");
    this.namedFile = new CachedFile(namedPath, (text) => {
      const named = namedIn(text, namedPath);
      return {
        named,
        keys: named.map((entry) =>
          keyOf(entry.name, entry.scope, Buffer.from(entry.sha256, "hex")),
        ),
      };
    });
  }

  /** The main token, which is created if the state folder has none. */
  main(): string {
    this.secureStateDir();
    const { path } = this.mainFile;
    if (this.tokenFile === undefined && !this.mainFile.get()) createTokenFile(path);
    const token = this.mainFile.get()?.token;
    if (token === undefined)
      throw new Refusal("bad_config", `The token file ${path} does not exist.`);
    return token;
  }

  /** Returns the new token, which cannot be read again. */
  async create(name: string, scope: Scope, marks: Pick<Named, "signed_in"> = {}): Promise<string> {
    if (!/^[A-Za-z0-9][\w.@-]{0,63}$/.test(name)) {
      throw new Refusal(
        "invalid_request",
        "A token's name is up to 64 letters, digits and . _ @ -, such as ci-deploy.",
      );
    }
    if (!SCOPES.includes(scope))
      throw new Refusal("invalid_request", `A scope is one of ${SCOPES.join(", ")}.`);
    const token = newToken();
    await this.change((named) => {
      if (
        [MAIN, ...named.map((entry) => entry.name)].some(
          (taken) => taken.toLowerCase() === name.toLowerCase(),
        )
      ) {
        throw new Refusal("conflict", `There is already a token named ${name}. Pick another name.`);
      }
      if (named.length >= MAX_NAMED)
        throw new Refusal("conflict", `There are ${MAX_NAMED} tokens. Revoke some first.`);
      const created_at = new Date().toISOString();
      return [
        ...named,
        { name, scope, created_at, sha256: sha256(token).toString("hex"), ...marks },
      ];
    });
    return token;
  }

  /** A token for one browser. */
  async signIn(scope: Scope): Promise<{ token: string; name: string; scope: Scope }> {
    const name = `web-${randomBytes(3).toString("hex")}`;
    return { token: await this.create(name, scope, { signed_in: true }), name, scope };
  }

  /** Revokes a token only if `signIn` made it: one that was pasted into a browser may be in use elsewhere. */
  async signOut(name: string): Promise<void> {
    await this.change((named) =>
      named.filter((entry) => !(entry.signed_in && entry.name === name)),
    );
  }

  /** The named tokens, oldest first. */
  list(): { name: string; scope: Scope; created_at: string }[] {
    return this.namedFile
      .get()
      .named.map(({ name, scope, created_at }) => ({ name, scope, created_at }));
  }

  async revoke(name: string): Promise<void> {
    if (name === MAIN) {
      throw new Refusal(
        "invalid_request",
        `The main token cannot be revoked. Replace it in ${this.mainFile.path}.`,
      );
    }
    await this.change((named) => {
      const kept = named.filter((entry) => entry.name.toLowerCase() !== name.toLowerCase());
      if (kept.length < named.length) return kept;
      throw new Refusal(
        "not_found",
        `No token is named ${JSON.stringify(name)}. "chi token ls" lists them.`,
      );
    });
  }

  /** Compares hashes of equal length, so the time it takes says nothing about any token. */
  identify(presented: string): Holder | undefined {
    const digest = sha256(presented);
    return this.keys().filter((key) => timingSafeEqual(key.digest, digest))[0]?.holder;
  }

  /** Whether the token with this id is still good. */
  holds(id: string): boolean {
    return this.keys().some((key) => key.holder.id === id);
  }

  /** Calls back whenever the set of good tokens changes, in any process. Returns a function that stops it. */
  watch(onChange: () => void): () => void {
    this.secureStateDir();
    const ids = (): string => this.keys().reduce((all, key) => all + key.holder.id, "");
    let known = ids();
    const check = (): void => {
      const before = known;
      known = ids();
      if (known !== before) onChange();
    };
    // Folders, because a file that is replaced is a new file.
    const { path } = this.mainFile;
    const folders = new Set([
      resolve(this.stateDir),
      dirname(path),
      dirname(existsSync(path) ? realpathSync(path) : path),
    ]);
    const watchers = [...folders]
      .filter((folder) => existsSync(folder))
      .map((folder) => watchFolder(folder, check));
    check();
    return () => {
      for (const watcher of watchers) watcher.close();
    };
  }

  /** A file that cannot be used lets nobody in; `main` and `list` say what is wrong with it. */
  private keys(): Key[] {
    const [main, named] = [this.mainFile.result(), this.namedFile.result()];
    return [
      ...(!main || main instanceof Refusal ? [] : [main.key]),
      ...(named instanceof Refusal ? [] : named.keys),
    ];
  }

  private async change(edit: (named: Named[]) => Named[]): Promise<void> {
    this.secureStateDir();
    await withLock(join(this.stateDir, "tokens.lock"), () => {
      replaceFile(
        this.namedFile.path,
        `${JSON.stringify(edit(this.namedFile.get().named), null, 2)}\n`,
      );
    });
  }

  private secureStateDir(): void {
    try {
      mkdirSync(this.stateDir, { recursive: true, mode: 0o700 });
      if (statSync(this.stateDir).mode & 0o077) chmodSync(this.stateDir, 0o700);
    } catch (error) {
      const full = storageError(error);
      if (full instanceof Refusal) throw full;
      throw new Refusal(
        "bad_config",
        `chi cannot use its state folder (${messageOf(error)}). Set XDG_STATE_HOME.`,
      );
    }
  }
}
