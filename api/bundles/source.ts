import {
  existsSync,
  lstatSync,
  mkdtempSync,
  readFileSync,
  realpathSync,
  rmSync,
  statSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import type { Env } from "../base/env.ts";
import { messageOf } from "../base/errors.ts";
import { Refusal } from "../contract/refusal.ts";
import { namesIn } from "../memory/folders.ts";
import { gitEnv, runGit } from "../workspace/git.ts";
import { BUNDLE_BYTES, type BundleFiles, bundleBudget, readArchive, tooLarge } from "./archive.ts";

export interface Source {
  /** As it is recorded: a URL without its password, or a real path. */
  origin: string;
  commit: string | undefined;
  files: BundleFiles;
}

export const isGitUrl = (source: string): boolean =>
  /^((https?|ssh|git|file):\/\/|\w[\w.-]*@[\w.-]+:)/.test(source);

/** What stays the same when a source moves on to another ref. */
export const sourceIdentity = (origin: string): string =>
  isGitUrl(origin) ? origin.replace(/(\.git)?\/*(#.*)?$/, "") : origin;

/** Reads only what a bundle can install, so the rest of a repository does not count against the limits. */
function readFolder(root: string): BundleFiles {
  const spend = bundleBudget();
  const top = namesIn(root).filter((name) => /\.(md|m?js)$|^manifest\.yml$/.test(name));
  const inner = ["guardrails", "scripts"].flatMap((name) =>
    lstatSync(join(root, name), { throwIfNoEntry: false })?.isSymbolicLink()
      ? [name]
      : namesIn(join(root, name)).map((file) => `${name}/${file}`),
  );
  const files: BundleFiles = new Map();
  for (const path of [...top, ...inner].filter((each) => !/(^|\/)\./.test(each))) {
    const stats = lstatSync(join(root, path));
    spend(stats.size);
    if (!stats.isDirectory())
      files.set(path, stats.isFile() ? readFileSync(join(root, path)) : null);
  }
  return files;
}

async function readRepository(source: string, env: Env): Promise<Source> {
  const [url = "", ref] = source.split("#");
  const origin = source.replace(/^(https?:\/\/)[^/]*@/, "$1");
  const cwd = mkdtempSync(join(tmpdir(), "chi-bundle-"));
  const git = async (...args: string[]): Promise<string> =>
    (await runGit(args, { cwd, env: gitEnv(env), timeoutMs: 120_000 })).bytes.toString().trim();
  try {
    await git("init", "--quiet");
    await git("config", "core.autocrlf", "false");
    await git("fetch", "--quiet", "--depth=1", "--", url, ref || "HEAD");
    await git("checkout", "--quiet", "FETCH_HEAD");
    return { origin, commit: await git("rev-parse", "HEAD"), files: readFolder(cwd) };
  } catch (error) {
    if (error instanceof Refusal) throw error;
    throw new Refusal(
      "not_found",
      `Could not get ${origin}. ${messageOf(error).replaceAll(url, origin)}`,
    );
  } finally {
    rmSync(cwd, { recursive: true, force: true });
  }
}

/** A folder, an archive, or a git URL with an optional `#ref`. */
export async function readSource(source: string, dir: string, env: Env): Promise<Source> {
  if (isGitUrl(source)) return readRepository(source, env);
  if (!existsSync(resolve(dir, source))) {
    const wayOut = "Give a bundle's folder, its zip or tar.gz, or a git URL.";
    throw new Refusal("not_found", `There is nothing at ${resolve(dir, source)}. ${wayOut}`);
  }
  const origin = realpathSync(resolve(dir, source));
  const stats = statSync(origin);
  if (stats.isDirectory()) return { origin, commit: undefined, files: readFolder(origin) };
  if (!stats.isFile())
    throw new Refusal("invalid_request", `${origin} is neither a folder nor a file.`);
  if (stats.size > BUNDLE_BYTES) throw tooLarge();
  return { origin, commit: undefined, files: await readArchive(origin, readFileSync(origin)) };
}
