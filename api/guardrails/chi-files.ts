import { dirname, join, resolve } from "node:path";
import { fromHome } from "../config/paths.ts";
import { listSecretFiles } from "../store/secret-locations.ts";
import { isWithin } from "../workspace/folder.ts";
import { type FileAccess, isKnown, UNKNOWN } from "./action.ts";
import { type Disk, isBelow } from "./disk.ts";
import type { GuardrailOptions } from "./types.ts";

/** The kinds of file that chi keeps in its state and config folders. */
export type ChiFileKind =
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

/**
 * By the path below the folder, in lower case because some disks ignore case. The first match
 * counts.
 */
const IN_STATE: ReadonlyArray<[RegExp, ChiFileKind]> = [
  [/^\/sessions\/[^/]+\/(blobs|tasks)(\/|$)/, "output"],
  [/^\/guardrails(\/|$)/, "approvals"],
  [/^\/token|^\/sessions\/[^/]+\/mcp-servers/, "tokens"],
  // A schedule holds the secrets of its MCP servers, and names the rights that it runs with.
  [/^\/schedules(\/|$)/, "tokens"],
  [/^/, "state"],
];

const IN_CONFIG: ReadonlyArray<[RegExp, ChiFileKind]> = [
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

/** For a path with an unknown part, such as `$DIR/samagotchi/config.yml`. */
const LOOKS_LIKE_CHI = /\/samagotchi\/|\/state\/chi(\/|$)|^\0\/chi\/(token|guardrails)/;

/** One of chi's folders, under one of its names. */
interface Zone {
  folder: string;
  /** The path by which the table knows `folder`. */
  prefix: string;
  table: ReadonlyArray<[RegExp, ChiFileKind]>;
}

/** Tells which of chi's own files a path is. */
export class ChiFiles {
  private readonly zones: Zone[];
  private readonly known = new Map<FileAccess, ChiFileKind[]>();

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
      ...listSecretFiles(paths.state).flatMap((file) => zones(file, IN_STATE, "/token")),
      ...zones(paths.config, IN_CONFIG),
      ...zones(configFile, IN_CONFIG, "/config.yml"),
      ...OFTEN_LINKED.flatMap((name) => zones(join(paths.config, name), IN_CONFIG, `/${name}`)),
      ...hooks.flatMap((dir) => zones(resolve(dirname(configFile), dir), IN_CONFIG, "/hooks")),
    ];
  }

  /** Returns the kinds of file that an access reaches: by name, through links, or by recursion. */
  getReachedFiles(access: FileAccess): ChiFileKind[] {
    const cached = this.known.get(access);
    if (cached) return cached;

    const paths = [...new Set([access.path, access.real])];
    const kinds = paths.flatMap((path) => this.classify(path.toLowerCase(), access.depth));
    this.known.set(access, kinds);
    return kinds;
  }

  private classify(path: string, depth: FileAccess["depth"]): ChiFileKind[] {
    if (!isKnown(path) && LOOKS_LIKE_CHI.test(path)) return ["config"];

    return this.zones.flatMap(({ folder, prefix, table }) => {
      const reachesAll =
        recursesInto(path, depth, folder) || (prefix === "" && mayName(path, folder));
      if (!reachesAll && !isWithin(path, folder)) return [];

      const name = reachesAll ? prefix : prefix + path.slice(folder.length);
      return table.find(([pattern]) => pattern.test(name))?.[1] ?? [];
    });
  }
}

/** Whether the unknown part of a path, as in `~/.config/$name/x`, could be the folder's name. */
function mayName(path: string, folder: string): boolean {
  const known = path.slice(0, Math.max(path.indexOf(UNKNOWN), 0));
  return known.length > dirname(folder).length && folder.startsWith(known);
}

/** Whether going through everything under `path` comes upon `folder`. */
export function recursesInto(path: string, depth: FileAccess["depth"], folder: string): boolean {
  if (!depth || !isBelow(folder, path)) return false;
  if (depth === "all") return true;

  const isHidden = folder.slice(path === "/" ? 0 : path.length).includes("/.");
  return !isHidden;
}
