import { homedir } from "node:os";
import { isAbsolute, join } from "node:path";
import type { Env } from "../base/env.ts";

/** The folders in which chi keeps its files. */
export interface Paths {
  home: string;
  /** Shared with the samagotchi gem: config.yml, memories, remotes. */
  config: string;
  /** chi's own: sessions, tokens, logs. */
  state: string;
  /** What holds users' work: the worktrees. */
  data: string;
  /** The gem's state, which is only ever read. */
  gemState: string;
}

/** Returns the folders that `HOME` and the XDG variables select. */
export function pathsFor(env: Env): Paths {
  const home = env.HOME || homedir();
  // The XDG specification says to ignore a relative value.
  const getBase = (value: string | undefined, fallback: string): string =>
    value && isAbsolute(value) ? value : join(home, fallback);

  const state = getBase(env.XDG_STATE_HOME, ".local/state");
  return {
    home,
    config: join(getBase(env.XDG_CONFIG_HOME, ".config"), "samagotchi"),
    state: join(state, "chi"),
    data: join(getBase(env.XDG_DATA_HOME, ".local/share"), "chi"),
    gemState: join(state, "samagotchi"),
  };
}

/** Returns a path that a person wrote, with a leading `~` made the home folder. */
export function fromHome(path: string, { home }: Pick<Paths, "home">): string {
  return path.replace(/^~(?=\/|$)/, () => home);
}
