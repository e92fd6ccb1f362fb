import { basename } from "node:path";
import { type Access, type GitCall, isKnown, type Touch } from "../act.ts";
import { readFind } from "./find.ts";
import { gitOnlyReads, pathspecs } from "./git.ts";
import { Options } from "./options.ts";

/** A file that a command names, before its path is resolved. */
export interface FileUse extends Omit<Touch, "path" | "real"> {
  name: string;
  /** For the target of a copy: the files whose names are written inside it, if it is a folder. */
  sources?: string[];
}

type Reader = (args: readonly string[]) => FileUse[] | undefined;

function uses(access: Access, names: readonly string[], more: Partial<FileUse> = {}): FileUse[] {
  return names.map((name) => ({ access, name, ...more }));
}

function operands(access: Access, valued = ""): Reader {
  return (args) => uses(access, new Options(args, valued).operands);
}

function overwritten(names: readonly string[], really = true): FileUse[] {
  return uses("write", names, really ? { displaces: "overwrite" } : {});
}

function deepIf(recursive: boolean): Partial<FileUse> {
  return recursive ? { depth: "all" } : {};
}

const GREP_VALUED =
  "-e -f -m -A -B -C -d -D -g -t --regexp --file --include --exclude --exclude-dir --glob --iglob --type --type-not --max-count --context";

function search(always: boolean): Reader {
  return (args) => {
    const options = new Options(args, GREP_VALUED);
    const files = options.operands.slice(options.has("-e -f --regexp --file --files") ? 0 : 1);
    const all = options.has(
      always ? "--hidden -u --unrestricted -." : "-r -R --recursive --dereference-recursive",
    );
    const depth = all ? "all" : always ? "visible" : undefined;
    const access = always && options.has("--files") ? "list" : "read";
    return [
      ...uses(access, depth && files.length === 0 ? ["."] : files, { depth }),
      ...uses("read", options.values("-f --file")),
      ...uses("use", options.values("--pre")),
    ];
  };
}

/** For sed, awk and jq, whose first operand is a program unless an option gives one. */
function filter(valued: string, giving: string, inPlace: string, writing?: RegExp): Reader {
  return (args) => {
    const options = new Options(
      args.filter((arg) => arg !== ""),
      valued,
    );
    const inline = options.has(giving) ? 0 : 1;
    const code = [...options.operands.slice(0, inline), ...options.values("-e --expression")].join(
      "\n",
    );
    return [
      ...uses(options.has(inPlace) ? "write" : "read", options.operands.slice(inline)),
      ...uses("read", options.values("-f --file")),
      ...uses("write", writing ? [...code.matchAll(writing)].map(([, name = ""]) => name) : []),
    ];
  };
}

const SPARING = "-n --no-clobber -b --backup";

interface Transfer {
  /** Whether it takes a folder whole without being told to. */
  always?: boolean;
  valued?: string;
  /** Whether it replaces a target that exists. */
  clobbers?(options: Options): boolean;
}

function transfer(
  source: Access,
  { always = false, valued = "", clobbers }: Transfer = {},
): Reader {
  return (args) => {
    const options = new Options(args, valued || "-t --target-directory -S --suffix -m -o -g");
    const [folder] = valued ? [] : options.values("-t --target-directory");
    const lone = folder === undefined && options.operands.length === 1;
    const sources =
      folder === undefined && !lone ? options.operands.slice(0, -1) : options.operands;
    const target = folder ?? (lone ? "." : options.operands.at(-1));
    const deep = deepIf(always || options.has("-r -R -a --recursive --archive"));
    // rsync copies a folder's content, not the folder, when the name ends with a slash.
    const whole = (name: string): boolean =>
      options.has("-T") || (valued !== "" && name.endsWith("/"));
    const copied = sources.map((name) => (whole(name) ? "." : name));
    const moves = source === "write" || options.has("--remove-source-files");
    const displaces = (clobbers?.(options) ?? !options.has(SPARING)) ? "overwrite" : undefined;
    const removes = options.given.some(({ name }) => name.startsWith("--del"));
    return [
      ...(moves
        ? uses("write", sources, { ...deep, displaces: "move" })
        : uses(source, sources, deep)),
      ...uses("write", target === undefined ? [] : [target], {
        ...deep,
        sources: copied,
        removes,
        displaces,
      }),
    ];
  };
}

function download(valued: string, writing: string): Reader {
  return (args) => {
    const options = new Options(args, `${valued} ${writing}`);
    const saved = options.operands.filter((url) => url.includes("://")).map((url) => basename(url));
    const folders = writing.includes("-P") ? options.values("-P") : [];
    const savesByName = writing.includes("-O")
      ? !options.has("-O")
      : options.has("-O --remote-name");
    return [
      ...overwritten(
        options.values(writing).filter((name) => name !== "-" && !folders.includes(name)),
      ),
      // wget picks a new name when the URL's own is taken.
      ...overwritten([...folders, ...(savesByName ? saved : [])], !writing.includes("-O")),
      ...mentioned(args).map((use): FileUse => ({ ...use, access: "read" })),
    ];
  };
}

/** Options whose value is prose or a pattern, or a key that the program uses without showing it. */
const NO_PATH =
  /^(-m|--(message|body|title|notes|grep|exclude\S*|ignore\S*|env-file|identity|kubeconfig|cacert|cert|key))(=|$)/;

/** Any argument of an unknown program may be a path, as may what follows `=`, `@` or an option's letter. */
function mentioned(args: readonly string[]): FileUse[] {
  const names = args.flatMap((arg, at) => {
    const previous = args[at - 1] ?? "";
    if (NO_PATH.test(arg) || (NO_PATH.test(previous) && !previous.includes("="))) return [];
    const name = arg.replace(/^(-{0,2}[\w.-]+=@?|@|file:\/\/|-[a-zA-Z](?=[/~.]))/, "");
    return name.startsWith("-") || name.includes("://") ? [] : [name.replace(/:\/.*/, "")];
  });
  return uses("use", names);
}

const archive = (args: readonly string[]): FileUse[] =>
  mentioned(args).map((use) => ({ ...use, depth: "all" }));

function createdByTar([first = "", ...rest]: readonly string[]): string[] {
  // Its first word is options, with or without a dash.
  const options = new Options(
    [first.startsWith("-") ? first : `-${first}`, ...rest],
    "-f --file -C -T -X",
  );
  // In `cfz NAME`, the letters after f are options too.
  const names = /^\w*f\w+$/.test(first) ? rest.slice(0, 1) : options.values("-f --file");
  return options.has("-c --create") ? names.filter((name) => name !== "-") : [];
}

const READERS = new Map(
  (
    [
      [
        `echo printf true false : pwd which type whoami id uname hostname date sleep seq expr basename dirname printenv tr yes
        ps pgrep df free uptime nproc man help tldr wait exit return break continue shift set unset read export declare typeset
        local readonly shopt umask ulimit hash popd getopts mapfile readarray eval trap alias mktemp`,
        () => [],
      ],
      [
        "ls tree stat du wc file test [ realpath readlink cd pushd fd md5sum sha1sum sha256sum shasum cksum",
        operands("list"),
      ],
      [
        "cat tac nl less more bat od xxd hexdump strings base64 cmp comm paste column rev fold zcat",
        operands("read"),
      ],
      ["head tail", operands("read", "-n -c")],
      ["cut", operands("read", "-d -f -c -b")],
      [
        "diff",
        (args) =>
          uses(
            "read",
            new Options(args, "-x --exclude").operands,
            deepIf(new Options(args).has("-r")),
          ),
      ],
      [
        "sort",
        (args) => {
          const options = new Options(args, "-o -k -t --output");
          return [...uses("read", options.operands), ...overwritten(options.values("-o --output"))];
        },
      ],
      [
        "uniq",
        (args) =>
          new Options(args, "-f -s -w").operands.flatMap((name, at) =>
            at ? overwritten([name]) : uses("read", [name]),
          ),
      ],
      ["grep egrep fgrep", search(false)],
      ["rg ag ack", search(true)],
      [
        "sed",
        filter(
          "-e -f --expression --file",
          "-e -f --expression --file",
          "-i --in-place",
          /(?:^|[;/\dgp$])w (\S+)$/gm,
        ),
      ],
      ["awk gawk mawk", filter("-F -v -f -i", "-f", "-i", /> ?"([^"]+)"/g)],
      ["jq", filter("-f --arg --argjson --indent", "-f", "")],
      ["touch rmdir", operands("write")],
      [
        "tee sponge",
        (args) => overwritten(new Options(args).operands, !new Options(args).has("-a --append")),
      ],
      ["shred", (args) => overwritten(new Options(args, "-n -s").operands)],
      ["unlink", (args) => uses("write", new Options(args).operands, { removes: true })],
      [
        "trash trash-put",
        (args) => uses("write", new Options(args).operands, { displaces: "move", depth: "all" }),
      ],
      ["mkdir", operands("write", "-m")],
      ["truncate", (args) => overwritten(new Options(args, "-s -r --size --reference").operands)],
      [
        "rm",
        (args) => {
          const options = new Options(args);
          return uses("write", options.operands, {
            removes: true,
            ...deepIf(options.has("-r -R --recursive")),
          });
        },
      ],
      [
        "rimraf",
        (args) => uses("write", new Options(args).operands, { removes: true, depth: "all" }),
      ],
      [
        "chmod chown chgrp",
        (args) => {
          const options = new Options(args);
          const files = options.operands.slice(options.operands.length > 1 ? 1 : 0);
          return uses("write", files, deepIf(options.has("-R --recursive")));
        },
      ],
      ["cp", transfer("read")],
      [
        "install",
        (args) => (args.includes("-d") ? operands("write", "-m -o -g") : transfer("read"))(args),
      ],
      ["mv", transfer("write", { always: true })],
      [
        "ln link",
        transfer("use", { always: true, clobbers: (options) => options.has("-f --force") }),
      ],
      [
        "rsync",
        (args) => {
          const valued = "-e --rsh --exclude --include --filter -f";
          const pretends = new Options(args, valued).has("-n --dry-run");
          return (pretends ? operands("list", valued) : transfer("read", { valued }))(args);
        },
      ],
      ["scp", transfer("read", { valued: "-i -P -o -F -J" })],
      [
        "dd",
        (args) =>
          args.flatMap((arg) => {
            if (arg.startsWith("of=")) return overwritten([arg.slice(3)]);
            return arg.startsWith("if=") ? uses("read", [arg.slice(3)]) : [];
          }),
      ],
      ["curl", download("-H -d -X -u -A -w -F", "-o --output")],
      ["wget", download("-U -T -t", "-O --output-document -P")],
      [
        "gh",
        (args) =>
          /^(run|pr|issue|repo) (list|view|diff|checks)$/.test(args.slice(0, 2).join(" "))
            ? []
            : undefined,
      ],
      ["tar", (args) => [...archive(args), ...overwritten(createdByTar(args))]],
      ["zip 7z cpio", archive],
      [
        "find",
        (args) => {
          const { roots, found, deletes, written } = readFind(args);
          const deleted = uses("write", deletes ? found : [], { removes: true, depth: "all" });
          return [...uses("list", roots), ...deleted, ...uses("write", written)];
        },
      ],
    ] satisfies [string, Reader][]
  ).flatMap(([names, reader]) =>
    names.split(/\s+/).map((name): [string, Reader] => [name, reader]),
  ),
);

/** Undefined for a program that chi knows nothing about. */
export function knownFileUses(program: string, args: readonly string[]): FileUse[] | undefined {
  return READERS.get(program)?.(args);
}

export function guessedFileUses(program: string, args: readonly string[]): FileUse[] {
  const inPlace = /^(perl|ruby)$/.test(program) && args.some((arg) => /^-[a-z]{0,3}i/.test(arg));
  if (inPlace) return uses("write", new Options(args, "-e -E").operands);
  return [...mentioned(args), ...uses("use", ["."])];
}

/** Unforced, `git rm` deletes only what is committed, so a name that is not known is no risk. */
function removedByGit(options: Options, top: string): FileUse[] {
  const names = pathspecs(options.operands, top).filter(
    (name) => isKnown(name) || options.has("-f --force"),
  );
  return uses("write", names, { removes: true, ...deepIf(options.has("-r")) });
}

/** `top` is the top of the work tree that it runs in. */
export function gitFileUses(git: GitCall, top: string): FileUse[] {
  const options = new Options(
    git.args,
    "-m -F -e -S -G -b --message --file --grep --author --format --output --exclude",
  );
  const { subcommand } = git;
  const named = ["config", "branch", "tag", "remote"].includes(subcommand)
    ? []
    : options.operands.map((name) => (subcommand === "show" ? name.replace(/^[^:]*:/, "") : name));
  const namesOnly =
    ["status", "check-ignore", "ls-files"].includes(subcommand) ||
    (subcommand === "rm" && options.has("--cached -n --dry-run"));
  const access = namesOnly ? "list" : gitOnlyReads(git) ? "read" : "use";
  return [
    ...uses(access, named.slice(subcommand === "grep" && !options.has("-e") ? 1 : 0)),
    ...(subcommand === "rm" && !namesOnly ? removedByGit(options, top) : []),
    ...uses(access === "use" ? "use" : "list", ["."]),
    ...uses(subcommand === "config" ? access : "read", options.values("-F --file")),
    ...overwritten(options.values("--output")),
    ...uses("write", subcommand === "clone" ? named.slice(1) : []),
  ];
}
