import { checkoutsOf, type Repo, repoOf } from "../workspace/repository.ts";
import { isKnown } from "./act.ts";
import { ChiFiles } from "./chi-files.ts";
import { below, Disk, within } from "./disk.ts";
import type { GuardedCall, GuardrailOptions } from "./types.ts";

/** Stands for the folder in which `mktemp` makes its new names, which no one else uses. */
export const FRESH_TEMP = "/tmp/tmp.XXXXXXXXXX";

/** Where a call happens. Each fact is looked up when a rule first needs it, and lasts for one judgement. */
export class Scene {
  readonly disk = new Disk();
  private readonly found: { repo?: Repo; chi?: ChiFiles; temp?: string[]; checkouts?: string[] } =
    {};

  constructor(
    readonly call: GuardedCall,
    readonly options: GuardrailOptions,
  ) {}

  get home(): string {
    return this.disk.real(this.options.paths.home);
  }

  get repo(): Repo {
    this.found.repo ??= repoOf(this.call.dir, this.disk);
    return this.found.repo;
  }

  get checkouts(): string[] {
    this.found.checkouts ??= checkoutsOf(this.repo, this.disk);
    return this.found.checkouts;
  }

  get chi(): ChiFiles {
    this.found.chi ??= new ChiFiles(this.options, this.disk);
    return this.found.chi;
  }

  private get temp(): string[] {
    this.found.temp ??= [
      this.options.env.TMPDIR,
      "/tmp",
      "/var/tmp",
      "/dev/shm",
      FRESH_TEMP,
    ].flatMap((folder) => (folder?.startsWith("/") ? [this.disk.real(folder)] : []));
    return this.found.temp;
  }

  /** A temporary folder that holds the repository or the home is no scratch space: its other entries matter. */
  inTemp(real: string): boolean {
    return this.temp.some(
      (folder) =>
        below(real, folder) && !within(this.repo.root, folder) && !within(this.home, folder),
    );
  }

  /** Whether one file is no loss: it is in the user's cache, or in any temporary folder but not in a home there. */
  isDisposable(real: string): boolean {
    const { XDG_CACHE_HOME } = this.options.env;
    const cache = this.disk.real(
      XDG_CACHE_HOME?.startsWith("/") ? XDG_CACHE_HOME : `${this.home}/.cache`,
    );
    const inHomeThere = (folder: string): boolean =>
      below(this.home, folder) && within(real, this.home);
    return (
      below(real, cache) || this.temp.some((folder) => below(real, folder) && !inHomeThere(folder))
    );
  }

  /** A path that starts with something unknown is not called outside, since nothing says so. */
  isOutside(real: string): boolean {
    return isKnown(real.charAt(0)) && !within(real, this.repo.root) && !this.inTemp(real);
  }
}
