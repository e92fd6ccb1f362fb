import { isAbsolute } from "node:path";
import { isWithin } from "../workspace/folder.ts";
import { checkoutsOf, type Repo, repoOf } from "../workspace/repository.ts";
import { isKnown } from "./action.ts";
import { ChiFiles } from "./chi-files.ts";
import { Disk, isBelow } from "./disk.ts";
import type { GuardedCall, GuardrailOptions } from "./types.ts";

/** Stands for the folder in which `mktemp` makes its new names, which no one else uses. */
export const MKTEMP_FOLDER = "/tmp/tmp.XXXXXXXXXX";

/**
 * A call and the place where it happens. Each fact is looked up when a rule first needs it, and
 * lasts for one judgement.
 */
export class CallContext {
  readonly disk = new Disk();
  private readonly cache: { repo?: Repo; chi?: ChiFiles; temp?: string[]; checkouts?: string[] } =
    {};

  constructor(
    readonly call: GuardedCall,
    readonly options: GuardrailOptions,
  ) {}

  get home(): string {
    return this.disk.real(this.options.paths.home);
  }

  get repo(): Repo {
    this.cache.repo ??= repoOf(this.call.dir, this.disk);
    return this.cache.repo;
  }

  /** The tops of all the repository's work trees, the main one first. */
  get checkouts(): string[] {
    this.cache.checkouts ??= checkoutsOf(this.repo, this.disk);
    return this.cache.checkouts;
  }

  get chi(): ChiFiles {
    this.cache.chi ??= new ChiFiles(this.options, this.disk);
    return this.cache.chi;
  }

  private get tempFolders(): string[] {
    const folders = [this.options.env.TMPDIR ?? "", "/tmp", "/var/tmp", "/dev/shm", MKTEMP_FOLDER];
    this.cache.temp ??= folders.filter(isAbsolute).map((folder) => this.disk.real(folder));
    return this.cache.temp;
  }

  /** Whether a path is scratch space. A folder that holds the repository or the home is not. */
  isInTemp(real: string): boolean {
    return this.tempFolders.some(
      (folder) =>
        isBelow(real, folder) && !isWithin(this.repo.root, folder) && !isWithin(this.home, folder),
    );
  }

  /** Whether a file is no loss: it is in the user's cache, or temporary and not in their home. */
  isDisposable(real: string): boolean {
    const { XDG_CACHE_HOME = "" } = this.options.env;
    const cache = isAbsolute(XDG_CACHE_HOME) ? XDG_CACHE_HOME : `${this.home}/.cache`;
    if (isBelow(real, this.disk.real(cache))) return true;

    return this.tempFolders.some((folder) => {
      const isInHomeThere = isBelow(this.home, folder) && isWithin(real, this.home);
      return isBelow(real, folder) && !isInHomeThere;
    });
  }

  /** Whether a path is known to be in neither the repository nor scratch space. */
  isOutside(real: string): boolean {
    return isKnown(real.charAt(0)) && !isWithin(real, this.repo.root) && !this.isInTemp(real);
  }
}
