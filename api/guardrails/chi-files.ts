import { dirname, join, resolve } from "node:path";
import { fromHome } from "../config/paths.ts";
import { isKnown, type Touch, UNKNOWN } from "./act.ts";
import { below, type Disk, within } from "./disk.ts";
import type { GuardrailOptions } from "./types.ts";

export type ChiFile =
  | "output"
  | "approvals"
  | "tokens"
  | "state"
  | "bundles"
  | "prompt-memory"
  | "memory"
  | "memories"
  | "remotes"
  | "hooks"
  | "plugins"
  | "config";

/** By the path below the folder, in lower case because some disks fold it. The first match counts. */
const IN_STATE: ReadonlyArray<[RegExp, ChiFile]> = [
  [/^\/sessions\/[^/]+\/(blobs|tasks)(\/|$)/, "output"],
  [/^\/guardrails(\/|$)/, "approvals"],
  [/^\/token/, "tokens"],
  [/^/, "state"],
];
const IN_CONFIG: ReadonlyArray<[RegExp, ChiFile]> = [
  [/^\/memories\/\.bundles(\/|$)/, "bundles"],
  [/^\/memories\/(projects\/[^/]+\/)?(identity(\.[^/]+)?|model_notes_[^/]*)\.md$/, "prompt-memory"],
  [/^\/memories\/(projects\/[^/]+\/)?(?!index\.md)[^./][^/]*\.md$/, "memory"],
  [/^\/memories(\/|$)/, "memories"],
  [/^\/remotes/, "remotes"],
  [/^\/hooks(\/|$)/, "hooks"],
  [/^\/plugins(\/|$)/, "plugins"],
  [/^/, "config"],
];
/** People link these into a dotfiles repository. They are chi's under that name too. */
const OFTEN_LINKED = ["config.yml", "hooks", "plugins", "memories", "remotes.yml"];

interface Zone {
  folder: string;
  /** Where `folder` stands in the table. */
  prefix: string;
  table: ReadonlyArray<[RegExp, ChiFile]>;
}

/** Tells which of chi's own files a path is. */
export class ChiFiles {
  private readonly zones: Zone[];
  private readonly known = new Map<Touch, ChiFile[]>();

  constructor({ paths, configFile, config }: GuardrailOptions, disk: Disk) {
    const zones = (path: string, table: Zone["table"], prefix = ""): Zone[] =>
      [...new Set([path, disk.real(path)])].map((folder) => ({
        folder: folder.toLowerCase(),
        prefix,
        table,
      }));
    const hooksDir = config().hooks.hooks_dir;
    const hooks = typeof hooksDir === "string" ? [fromHome(hooksDir, paths)] : [];
    this.zones = [
      ...zones(paths.state, IN_STATE),
      ...zones(paths.gemState, IN_STATE),
      ...zones(paths.config, IN_CONFIG),
      ...zones(configFile, IN_CONFIG, "/config.yml"),
      ...OFTEN_LINKED.flatMap((name) => zones(join(paths.config, name), IN_CONFIG, `/${name}`)),
      ...hooks.flatMap((dir) => zones(resolve(dirname(configFile), dir), IN_CONFIG, "/hooks")),
    ];
  }

  /** What a touch reaches: by its name, through links, or by sweeping a folder above. */
  reachedBy(touch: Touch): ChiFile[] {
    let files = this.known.get(touch);
    if (!files) {
      files = [...new Set([touch.path, touch.real])].flatMap((path) =>
        this.at(path.toLowerCase(), touch.depth),
      );
      this.known.set(touch, files);
    }
    return files;
  }

  private at(path: string, depth: Touch["depth"]): ChiFile[] {
    if (
      !isKnown(path) &&
      /\/samagotchi\/|\/state\/chi(\/|$)|^\0\/chi\/(token|guardrails)/.test(path)
    )
      return ["config"];
    return this.zones.flatMap(({ folder, prefix, table }) => {
      const swept = sweeps(path, depth, folder) || (prefix === "" && mayName(path, folder));
      if (!swept && !within(path, folder)) return [];
      const rest = swept ? prefix : prefix + path.slice(folder.length);
      return table.find(([pattern]) => pattern.test(rest))?.[1] ?? [];
    });
  }
}

/** Whether the unknown part of a path, as in `~/.config/$name/x`, could complete the folder's own name. */
function mayName(path: string, folder: string): boolean {
  const known = path.slice(0, Math.max(path.indexOf(UNKNOWN), 0));
  return known.length > dirname(folder).length && folder.startsWith(known);
}

/** Whether going through everything under `path` comes upon `folder`. */
export function sweeps(path: string, depth: Touch["depth"], folder: string): boolean {
  if (!depth || !below(folder, path)) return false;
  return depth === "all" || !folder.slice(path === "/" ? 0 : path.length).includes("/.");
}
