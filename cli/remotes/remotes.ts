// The saved remotes, in remotes.yml.
import { existsSync, readFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { Failure } from "../failure.ts";
import { readUserFile } from "../io/user-file.ts";
import {
  decodeHandWrittenText,
  type Env,
  fromHome,
  LIMITS,
  loadTextRewrite,
  loadUpdateFile,
  pathsFor,
} from "../local.ts";
import type { Remote, RemoteFields } from "./remote.ts";

/** Only a command that uses a remote pays for the YAML library. */
const loadYamlFormat = () => import("./remotes-yaml.ts");

/** Returns every saved remote, with `ca` as an absolute path. */
export async function readRemotes(env: Env): Promise<Remote[]> {
  const path = getRemotesPath(env);
  const text = readRemotesText(path);
  if (text === "") return [];

  const { parseRemotes } = await loadYamlFormat();
  return parseRemotes(text, path).map((remote) => {
    if (!remote.ca) return remote;
    return { ...remote, ca: resolve(dirname(path), fromHome(remote.ca, pathsFor(env))) };
  });
}

/** Returns the remote with this name, or fails with the names that there are. */
export async function findRemote(env: Env, name: string): Promise<Remote> {
  const remotes = await readRemotes(env);
  const found = remotes.find((remote) => remote.name === name);
  if (found) return found;

  const names = remotes.map((remote) => remote.name);
  const known = names.length > 0 ? `You have: ${names.join(", ")}. ` : "";
  const advice = "`chi remote add NAME URL` adds one. A URL must start with http:// or https://.";
  throw new Failure(`There is no remote named "${name}". ${known}${advice}`);
}

/** Saves a remote in place of any with that name. With no `fields`, removes it. */
export async function updateRemote(env: Env, name: string, fields?: RemoteFields): Promise<void> {
  const path = getRemotesPath(env);
  const { withRemote } = await loadYamlFormat();
  const { updateFile } = await loadUpdateFile();
  const { rewriteText } = await loadTextRewrite();

  await updateFile(path, () => {
    const text = withRemote(readRemotesText(path), path, name, fields);
    const bytes = rewriteText(existsSync(path) ? readFileSync(path) : undefined, text);
    if (bytes) return bytes;

    throw new Failure(`The encoding of ${path} cannot hold this change. Save it as UTF-8 first.`);
  });
}

function getRemotesPath(env: Env): string {
  return join(pathsFor(env).config, "remotes.yml");
}

function readRemotesText(path: string): string {
  if (!existsSync(path)) return "";

  return decodeHandWrittenText(readUserFile(path, "the list of remotes", LIMITS.json_body_bytes));
}
