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
import { basename, join, resolve } from "node:path";
import type { Env } from "../base/env.ts";
import { messageOf } from "../base/errors.ts";
import { Refusal } from "../contract/refusal.ts";
import { namesIn } from "../memory/files.ts";
import { gitEnv, runGit } from "../workspace/git.ts";
import {
  type BundleFiles,
  createTooLargeRefusal,
  MAX_BUNDLE_BYTES,
  readArchive,
  SizeLimit,
} from "./archive.ts";

export interface BundleSource {
  /** As it is recorded: a URL without its password, or a real path. */
  origin: string;
  commit: string | undefined;
  files: BundleFiles;
}

/** Whether two origins differ in their git ref at most. */
export function isSameSource(a: string, b: string): boolean {
  return stripRef(a) === stripRef(b);
}

function stripRef(origin: string): string {
  return isGitUrl(origin) ? origin.replace(/(\.git)?\/*(#.*)?$/, "") : origin;
}

function isGitUrl(source: string): boolean {
  return /^((https?|ssh|git|file):\/\/|\w[\w.-]*@[\w.-]+:)/.test(source);
}

function readFolder(root: string): BundleFiles {
  const limit = new SizeLimit();
  const files: BundleFiles = new Map();

  for (const path of listInstallablePaths(root)) {
    const stats = lstatSync(join(root, path));
    limit.countFile(stats.size);
    if (stats.isDirectory()) continue;

    files.set(path, stats.isFile() ? readFileSync(join(root, path)) : null);
  }
  return files;
}

/** Only these are read, so the rest of a repository does not count against the limits. */
function listInstallablePaths(root: string): string[] {
  const paths = namesIn(root).filter((name) => /\.(md|m?js)$|^manifest\.yml$/.test(name));

  for (const folder of ["guardrails", "scripts"]) {
    const isLink = lstatSync(join(root, folder), { throwIfNoEntry: false })?.isSymbolicLink();
    if (isLink) paths.push(folder);
    else paths.push(...namesIn(join(root, folder)).map((file) => `${folder}/${file}`));
  }
  return paths.filter((path) => !basename(path).startsWith("."));
}

async function readRepository(source: string, env: Env): Promise<BundleSource> {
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

/** Reads a folder, an archive, or a git URL with an optional `#ref`. */
export async function readSource(source: string, dir: string, env: Env): Promise<BundleSource> {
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

  if (stats.size > MAX_BUNDLE_BYTES) throw createTooLargeRefusal();
  return { origin, commit: undefined, files: await readArchive(origin, readFileSync(origin)) };
}
