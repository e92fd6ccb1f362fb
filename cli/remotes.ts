import { existsSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { Failure } from "./failure.ts";
import { type Env, fromHome, pathsFor } from "./local.ts";
import { baseUrlOf, type Remote } from "./remote.ts";
import { readTextFile } from "./user-file.ts";

export function remotesPath(env: Env): string {
  return join(pathsFor(env).config, "remotes.yml");
}

const PLAIN_ENTRY =
  / {2}([A-Za-z0-9][\w-]{0,39}):\n {4}url: (https?:\/\/[\w.:/-]*\w)\n {4}token: (\w[\w-]*)\n(?: {4}ca: (\/[\w./-]+)\n)?/gy;

/** The file exactly as chi and the gem write it, read without the YAML parser, which takes a fifth of a command's time. */
export function parsePlainRemotes(text: string): Remote[] | undefined {
  const body = /^(?:---\n)?remotes:\n/.exec(text)?.[0].length;
  if (body === undefined) return undefined;
  const matches = [...text.slice(body).matchAll(PLAIN_ENTRY)];
  const remotes = matches.map(([, name = "", url = "", token, ca]) => ({ name, url, token, ca }));
  const whole =
    body + matches.reduce((length, [entry]) => length + entry.length, 0) === text.length;
  const distinct = new Set(remotes.map(({ name }) => name)).size === remotes.length;
  const ordinary = remotes.every(
    ({ url, token }) => baseUrlOf(url) === url && !/^null$/i.test(token ?? ""),
  );
  return whole && distinct && ordinary ? remotes : undefined;
}

export async function readRemotes(env: Env): Promise<Remote[]> {
  const path = remotesPath(env);
  if (!existsSync(path)) return [];
  const text = readTextFile(path, "the list of remotes");
  const remotes =
    parsePlainRemotes(text) ?? (await import("./remotes-yaml.ts")).parseRemotes(text, path);
  const located = (ca: string): string => resolve(dirname(path), fromHome(ca, pathsFor(env)));
  return remotes.map((remote) => ({ ...remote, ca: remote.ca && located(remote.ca) }));
}

export async function findRemote(env: Env, name: string): Promise<Remote> {
  const remotes = await readRemotes(env);
  const found = remotes.find((remote) => remote.name === name);
  if (found) return found;
  const known =
    remotes.length > 0 ? `You have: ${remotes.map((remote) => remote.name).join(", ")}. ` : "";
  throw new Failure(
    `There is no remote named "${name}". ${known}\`chi remote add NAME URL\` adds one.`,
  );
}
