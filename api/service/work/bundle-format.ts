// `git bundle create` needs a ref, and chi makes none. A bundle is only a few lines and a pack.
import { type GitCall, readGit, streamGit } from "../../workspace/git.ts";
import { encodeList } from "../../workspace/snapshots/raw-path.ts";

const SHA1_DIGITS = 40;

interface NewCommit {
  tree: string;
  parent?: string;
  message: string;
  /** Its time, since 1970. */
  seconds: number;
}

/** Writes a commit by chi. The same fields always give the same id. */
export function writeCommit(
  git: GitCall,
  { tree, parent, message, seconds }: NewCommit,
): Promise<string> {
  const person = `chi <chi@localhost> ${seconds} +0000`;
  const lines = [`tree ${tree}`, ...(parent ? [`parent ${parent}`] : [])];
  lines.push(`author ${person}`, `committer ${person}`, "", message, "");

  const input = Buffer.from(lines.join("\n"));
  return readGit(["hash-object", "-w", "-t", "commit", "--stdin"], { ...git, input });
}

interface BundleContents {
  head: string;
  /** A name for `head`, beside HEAD. */
  branch?: string;
  /** Commits that the reader has, and that `git` knows. */
  haves: string[];
}

export async function* streamBundle(
  git: GitCall,
  { head, branch, haves }: BundleContents,
): AsyncGenerator<Uint8Array> {
  const isSha1 = head.length === SHA1_DIGITS;
  const signature = isSha1 ? ["# v2 git bundle"] : ["# v3 git bundle", "@object-format=sha256"];
  const refs = branch ? [`refs/heads/${branch}`, "HEAD"] : ["HEAD"];

  const lines = [
    ...signature,
    ...haves.map((id) => `-${id}`),
    ...refs.map((ref) => `${head} ${ref}`),
  ];
  yield Buffer.from(`${lines.join("\n")}\n\n`);

  // With --shallow, the files of each commit that the reader has are left out, even of one that is
  // no ancestor of `head`.
  const flags = ["--stdout", "--quiet", "--revs", "--thin", "--shallow", "--delta-base-offset"];
  const input = encodeList([head, ...haves.map((id) => `^${id}`)], "\n");
  yield* streamGit(["pack-objects", ...flags], { ...git, input });
}
