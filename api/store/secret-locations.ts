// Some of chi's secrets lie outside its own folders, in files that a server was given. The server
// records where, so that every worker protects them, whichever process started it.
import { existsSync, realpathSync } from "node:fs";
import { join, resolve } from "node:path";
import * as z from "zod";
import type { Env } from "../base/env.ts";
import { parseJson } from "../base/json.ts";
import { pathsFor } from "../config/paths.ts";
import { readIfPresent, replaceFile } from "./durable.ts";
import { withLock } from "./file-lock.ts";

const RECORD = "secret-files.json";
const TOKEN_FILE_VARIABLE = /^(CHI|SAMAGOTCHI)_(\w+_)?TOKEN_FILE$/;

/**
 * Records files that hold a token or a key, and those that `env` names. A file stays protected for
 * as long as it exists, because its secret still works when a server is given it again.
 */
export async function recordSecretFiles(env: Env, files: Array<string | undefined>): Promise<void> {
  const { state } = pathsFor(env);
  const named = Object.keys(env).filter((name) => TOKEN_FILE_VARIABLE.test(name));

  const given = [...files, ...named.map((name) => env[name])];
  const paths = given.flatMap((file) => (file ? resolve(file) : []));
  if (paths.every((path) => readRecord(state).includes(path))) return;

  await withLock(join(state, "tokens.lock"), () => {
    const all = new Set([...readRecord(state).filter((path) => existsSync(path)), ...paths]);
    replaceFile(join(state, RECORD), `${JSON.stringify([...all], null, 2)}\n`);
  });
}

/** Lists the files that hold nothing but a secret of chi's, by name and by where each leads. */
export function listSecretFiles(stateDir: string): string[] {
  const paths = [join(stateDir, "token"), ...readRecord(stateDir)];
  const existing = paths.filter((path) => existsSync(path));
  return [...new Set(existing.flatMap((path) => [path, realpathSync.native(path)]))];
}

/** A damaged record is written again by the next server that is given a file. */
function readRecord(stateDir: string): string[] {
  const text = readIfPresent(join(stateDir, RECORD));
  if (text === undefined) return [];

  return z.array(z.string()).safeParse(parseJson(text)).data ?? [];
}
