// git, on this machine, for the commands that bring a session's work here.
import { Failure } from "../failure.ts";
import { type Env, errnoOf, loadGit } from "../local.ts";

/** A filter may have to download a file, and a pack may be large. */
const TIMEOUT_MS = 60 * 60_000;

/** A path from the top of a repository, a character for each byte, since it need not be UTF-8. */
export type RawPath = string;

/** Runs git in one place. A failure rejects with git's own words. */
export class LocalGit {
  constructor(
    readonly cwd: string,
    readonly env: Env,
  ) {}

  /** The repository around the current folder. `cwd` is the top of its work tree. */
  static async find(userEnv: Env): Promise<LocalGit> {
    const { gitEnv, GitError } = await loadGit();
    const here = new LocalGit(process.cwd(), gitEnv(userEnv));

    try {
      return new LocalGit(await here.read(["rev-parse", "--show-toplevel"]), here.env);
    } catch (error) {
      if (errnoOf(error) === "ENOENT") throw new Failure("This needs git, which is not installed.");
      if (!(error instanceof GitError)) throw error;

      const advice = "Run this in your own copy of the session's repository.";
      throw new Failure(`${advice} Here, git says: ${error.stderr.trim()}`);
    }
  }

  with(env: Env): LocalGit {
    return new LocalGit(this.cwd, { ...this.env, ...env });
  }

  /** `input` is given as records that each end in NUL. */
  async run(args: string[], input: RawPath[] = []): Promise<Buffer> {
    const { readGitBytes } = await loadGit();
    const bytes = Buffer.from(input.map((record) => `${record}\0`).join(""), "latin1");

    return readGitBytes(args, {
      cwd: this.cwd,
      env: this.env,
      input: bytes,
      timeoutMs: TIMEOUT_MS,
    });
  }

  async read(args: string[]): Promise<string> {
    return (await this.run(args)).toString().replace(/\n$/, "");
  }

  /** As `read`, but undefined for the exit code 1, by which git says "no". */
  async ask(args: string[]): Promise<string | undefined> {
    const { GitError } = await loadGit();

    return this.read(args).catch((error) => {
      if (error instanceof GitError && error.exitCode === 1) return undefined;
      throw error;
    });
  }

  async lines(args: string[]): Promise<string[]> {
    return (await this.read(args)).split("\n").filter(Boolean);
  }

  /** The records of a command that was given `-z`. */
  async records(args: string[]): Promise<RawPath[]> {
    return (await this.run(args)).toString("latin1").split("\0").slice(0, -1);
  }
}

/** A path as people read it. */
export function showPath(path: RawPath): string {
  return Buffer.from(path, "latin1").toString();
}
