import { basename } from "node:path";
import { type FileAccess, type GitCall, isKnown, type Operation } from "../action.ts";
import { parseFind } from "./find.ts";
import { isReadOnlyGit, resolvePathspecs } from "./git.ts";
import { Options, splitWords } from "./options.ts";

/** A file that a command names, before its path is resolved. */
export interface FileUse extends Omit<FileAccess, "path" | "real"> {
  name: string;
  /** For the target of a copy: the files whose names are written inside it, if it is a folder. */
  sources?: string[];
}

/** Returns the files that a program's arguments name, or undefined if it cannot tell. */
type UseFinder = (args: readonly string[]) => FileUse[] | undefined;

/** How sed, awk and jq are called. Lists of options are separated by spaces. */
interface Filter {
  valued: string;
  /** Options that give the program, which is otherwise the first operand. */
  program: string;
  inPlace: string;
  /** Captures the files that the program's own text writes. */
  writes?: RegExp;
}

/** How cp, mv, ln and their kin are called. */
interface Transfer {
  source: Operation;
  /** Whether it takes a folder whole without being told to. */
  recursive?: boolean;
  /** For rsync and scp, whose options are not cp's: those that take a value. */
  remoteOptions?: string;
  /** Whether it replaces a target that exists only with `-f`. */
  needsForce?: boolean;
}

const GREP_VALUE_OPTIONS =
  "-e -f -m -A -B -C -d -D -g -t --regexp --file --include --exclude --exclude-dir " +
  "--glob --iglob --type --type-not --max-count --context --directories";
const CP_VALUE_OPTIONS = "-t --target-directory -S --suffix -m -o -g";
const GIT_SUBCOMMAND_VALUE_OPTIONS =
  "-m -F -e -S -G -b --message --file --grep --author --format --output --exclude";

const SED: Filter = {
  valued: "-e -f --expression --file",
  program: "-e -f --expression --file",
  inPlace: "-i --in-place",
  writes: /(?:^|[;/\dgp$])w (\S+)$/gm,
};
const AWK: Filter = {
  valued: "-F -v -f -i",
  program: "-f",
  inPlace: "-i",
  writes: /> ?"([^"]+)"/g,
};
const JQ: Filter = { valued: "-f --arg --argjson --indent", program: "-f", inPlace: "" };

/** Options whose value is prose or a pattern, or a key that the program uses without showing it. */
const NOT_A_PATH = new RegExp(
  "^(-m|--(message|body|title|notes|grep|exclude\\S*|ignore\\S*" +
    "|env-file|identity|kubeconfig|cacert|cert|key))(=|$)",
);

const USE_NO_FILES = `echo printf true false : pwd which type whoami id uname hostname date sleep
  seq expr basename dirname printenv tr yes ps pgrep df free uptime nproc man help tldr wait exit
  return break continue shift set unset read export declare typeset local readonly shopt umask
  ulimit hash popd getopts mapfile readarray eval trap alias mktemp`;
const LIST_OPERANDS = `ls tree stat du wc file test [ realpath readlink cd pushd fd md5sum sha1sum
  sha256sum shasum cksum`;
const READ_OPERANDS = `cat tac nl less more bat od xxd hexdump strings base64 cmp comm paste column
  rev fold zcat`;

const PROGRAMS: ReadonlyArray<[names: string, finder: UseFinder]> = [
  [USE_NO_FILES, () => []],
  [LIST_OPERANDS, usesOperands("list")],
  [READ_OPERANDS, usesOperands("read")],
  ["head tail", usesOperands("read", "-n -c")],
  ["cut", usesOperands("read", "-d -f -c -b")],
  ["diff", getDiffUses],
  ["sort", getSortUses],
  ["uniq", getUniqUses],
  ["grep egrep fgrep", getGrepUses],
  ["rg ag ack", getRipgrepUses],
  ["sed", (args) => getFilterUses(args, SED)],
  ["awk gawk mawk", (args) => getFilterUses(args, AWK)],
  ["jq", (args) => getFilterUses(args, JQ)],
  ["find", getFindUses],

  ["touch rmdir", usesOperands("write")],
  ["mkdir", usesOperands("write", "-m")],
  ["tee sponge", getTeeUses],
  ["dd", getDdUses],
  ["chmod chown chgrp", getChmodUses],
  ["shred", usesOperands("write", "-n -s", { displaces: "overwrite" })],
  ["truncate", usesOperands("write", "-s -r --size --reference", { displaces: "overwrite" })],
  ["trash trash-put", usesOperands("write", "", { displaces: "move", depth: "all" })],
  ["unlink", usesOperands("write", "", { removes: true })],
  ["rimraf", usesOperands("write", "", { removes: true, depth: "all" })],
  ["rm", getRmUses],

  ["cp", (args) => getTransferUses(args, { source: "read" })],
  ["mv", (args) => getTransferUses(args, { source: "write", recursive: true })],
  [
    "ln link",
    (args) => getTransferUses(args, { source: "use", recursive: true, needsForce: true }),
  ],
  ["scp", (args) => getTransferUses(args, { source: "read", remoteOptions: "-i -P -o -F -J" })],
  ["install", getInstallUses],
  ["rsync", getRsyncUses],

  ["curl", getCurlUses],
  ["wget", getWgetUses],
  ["gh", getGhUses],
  ["tar", getTarUses],
  ["zip 7z cpio", getArchiverUses],
];

const FINDERS = new Map(
  PROGRAMS.flatMap(([names, finder]) => splitWords(names).map((name) => [name, finder] as const)),
);

/** Returns the files that a command uses, or undefined for a program that chi does not know. */
export function getKnownFileUses(program: string, args: readonly string[]): FileUse[] | undefined {
  return FINDERS.get(program)?.(args);
}

/** Returns what an unknown program may use: its folder, and any argument that could be a path. */
export function guessFileUses(program: string, args: readonly string[]): FileUse[] {
  const editsInPlace =
    /^(perl|ruby)$/.test(program) && args.some((arg) => /^-[a-z]{0,3}i/.test(arg));
  if (editsInPlace) return createUses("write", new Options(args, "-e -E").operands);

  return createUses("use", [...guessPaths(args), "."]);
}

/** Returns the files that a git call uses. `top` is the top of the work tree that it runs in. */
export function getGitFileUses(git: GitCall, top: string): FileUse[] {
  const { subcommand } = git;
  const options = new Options(git.args, GIT_SUBCOMMAND_VALUE_OPTIONS);
  const operation = getGitOperation(git, options);
  const paths = getGitPaths(subcommand, options);
  const removesFiles = subcommand === "rm" && operation !== "list";

  return [
    ...createUses(operation, paths),
    ...(removesFiles ? getGitRmUses(options, top) : []),
    ...createUses(operation === "use" ? "use" : "list", ["."]),
    ...createUses(subcommand === "config" ? operation : "read", options.values("-F --file")),
    ...overwrite(options.values("--output")),
    ...createUses("write", subcommand === "clone" ? paths.slice(1) : []),
  ];
}

function getGitOperation(git: GitCall, options: Options): Operation {
  if (["status", "check-ignore", "ls-files"].includes(git.subcommand)) return "list";
  if (git.subcommand === "rm" && options.has("--cached -n --dry-run")) return "list";
  return isReadOnlyGit(git) ? "read" : "use";
}

function getGitPaths(subcommand: string, options: Options): string[] {
  if (["config", "branch", "tag", "remote"].includes(subcommand)) return [];
  if (subcommand === "show") return options.operands.map((name) => name.replace(/^[^:]*:/, ""));
  if (subcommand === "grep" && !options.has("-e")) return options.operands.slice(1);
  return options.operands;
}

/** Unforced, `git rm` deletes only what is committed, so a name that is not known is no risk. */
function getGitRmUses(options: Options, top: string): FileUse[] {
  const paths = resolvePathspecs(options.operands, top);
  const names = options.has("-f --force") ? paths : paths.filter(isKnown);
  return createUses("write", names, { removes: true, ...recursiveIf(options.has("-r")) });
}

function createUses(
  operation: Operation,
  names: readonly string[],
  details: Partial<FileUse> = {},
): FileUse[] {
  return names.map((name) => ({ operation, name, ...details }));
}

function overwrite(names: readonly string[]): FileUse[] {
  return createUses("write", names, { displaces: "overwrite" });
}

function recursiveIf(recursive: boolean): Partial<FileUse> {
  return recursive ? { depth: "all" } : {};
}

function usesOperands(operation: Operation, valued = "", details?: Partial<FileUse>): UseFinder {
  return (args) => createUses(operation, new Options(args, valued).operands, details);
}

/** Any argument may be a path, as may what follows `=`, `@` or an option's letter. */
function guessPaths(args: readonly string[]): string[] {
  return args.flatMap((arg, index) => {
    const previous = args[index - 1] ?? "";
    if (NOT_A_PATH.test(arg)) return [];
    if (NOT_A_PATH.test(previous) && !previous.includes("=")) return [];

    const name = arg.replace(/^(-{0,2}[\w.-]+=@?|@|file:\/\/|-[a-zA-Z](?=[/~.]))/, "");
    if (name.startsWith("-") || name.includes("://")) return [];

    // Of a mount such as `./data:/data`, only the first half is on this machine.
    return [name.replace(/:\/.*/, "")];
  });
}

function getDiffUses(args: readonly string[]): FileUse[] {
  const options = new Options(args, "-x --exclude");
  return createUses("read", options.operands, recursiveIf(options.has("-r --recursive")));
}

function getSortUses(args: readonly string[]): FileUse[] {
  const options = new Options(args, "-o -k -t --output");
  return [...createUses("read", options.operands), ...overwrite(options.values("-o --output"))];
}

function getUniqUses(args: readonly string[]): FileUse[] {
  const { operands } = new Options(args, "-f -s -w");
  return [...createUses("read", operands.slice(0, 1)), ...overwrite(operands.slice(1))];
}

function getGrepUses(args: readonly string[]): FileUse[] {
  const options = new Options(args, GREP_VALUE_OPTIONS);
  const recursive =
    options.has("-r -R --recursive --dereference-recursive") ||
    options.values("-d --directories").includes("recurse");
  return getSearchUses(options, "read", recursive ? "all" : undefined);
}

function getRipgrepUses(args: readonly string[]): FileUse[] {
  const options = new Options(args, GREP_VALUE_OPTIONS);
  const depth = options.has("--hidden -u --unrestricted -.") ? "all" : "visible";
  return getSearchUses(options, options.has("--files") ? "list" : "read", depth);
}

function getSearchUses(options: Options, operation: Operation, depth: FileUse["depth"]): FileUse[] {
  const startsWithPattern = !options.has("-e -f --regexp --file --files");
  const paths = options.operands.slice(startsWithPattern ? 1 : 0);
  if (depth && paths.length === 0) paths.push(".");

  return [
    ...createUses(operation, paths, { depth }),
    ...createUses("read", options.values("-f --file")),
    ...createUses("use", options.values("--pre")),
  ];
}

function getFilterUses(args: readonly string[], filter: Filter): FileUse[] {
  // The empty argument of BSD's `sed -i ''` is no operand.
  const options = new Options(args.filter(Boolean), filter.valued);
  const firstFile = options.has(filter.program) ? 0 : 1;

  const scripts = [...options.operands.slice(0, firstFile), ...options.values("-e --expression")];
  const writes = filter.writes ? [...scripts.join("\n").matchAll(filter.writes)] : [];
  const written = writes.map(([, name = ""]) => name);

  return [
    ...createUses(
      options.has(filter.inPlace) ? "write" : "read",
      options.operands.slice(firstFile),
    ),
    ...createUses("read", options.values("-f --file")),
    ...createUses("write", written),
  ];
}

function getFindUses(args: readonly string[]): FileUse[] {
  const { roots, found, deletes, written } = parseFind(args);
  const deleted = createUses("write", deletes ? found : [], { removes: true, depth: "all" });
  return [...createUses("list", roots), ...deleted, ...createUses("write", written)];
}

function getTeeUses(args: readonly string[]): FileUse[] {
  const options = new Options(args);
  if (options.has("-a --append")) return createUses("write", options.operands);
  return overwrite(options.operands);
}

function getDdUses(args: readonly string[]): FileUse[] {
  return args.flatMap((arg) => {
    if (arg.startsWith("of=")) return overwrite([arg.slice(3)]);
    if (arg.startsWith("if=")) return createUses("read", [arg.slice(3)]);
    return [];
  });
}

/** A mode such as `-x` reads as an option, and then the only operand is the file. */
function getChmodUses(args: readonly string[]): FileUse[] {
  const options = new Options(args);
  const files = options.operands.slice(options.operands.length > 1 ? 1 : 0);
  return createUses("write", files, recursiveIf(options.has("-R --recursive")));
}

function getRmUses(args: readonly string[]): FileUse[] {
  const options = new Options(args);
  const depth = recursiveIf(options.has("-r -R --recursive"));
  return createUses("write", options.operands, { removes: true, ...depth });
}

function getTransferUses(args: readonly string[], transfer: Transfer): FileUse[] {
  const { source, recursive, remoteOptions, needsForce } = transfer;
  const options = new Options(args, remoteOptions ?? CP_VALUE_OPTIONS);
  const [folder] = remoteOptions ? [] : options.values("-t --target-directory");
  const { sources, targets } = splitTransferOperands(options.operands, folder);
  const depth = recursiveIf(recursive || options.has("-r -R -a --recursive --archive"));

  const moves = source === "write" || options.has("--remove-source-files");
  const sourceUses = moves
    ? createUses("write", sources, { ...depth, displaces: "move" })
    : createUses(source, sources, depth);

  // rsync copies a folder's content, and not the folder, when its name ends with a slash.
  const copiesContent = (name: string): boolean =>
    options.has("-T") || (remoteOptions !== undefined && name.endsWith("/"));
  const overwrites = needsForce
    ? options.has("-f --force")
    : !options.has("-n --no-clobber -b --backup");
  const targetUses = createUses("write", targets, {
    ...depth,
    sources: sources.map((name) => (copiesContent(name) ? "." : name)),
    removes: options.given.some(({ name }) => name.startsWith("--del")),
    displaces: overwrites ? "overwrite" : undefined,
  });

  return [...sourceUses, ...targetUses];
}

function splitTransferOperands(
  operands: string[],
  folder?: string,
): { sources: string[]; targets: string[] } {
  if (folder !== undefined) return { sources: operands, targets: [folder] };
  if (operands.length === 1) return { sources: operands, targets: ["."] };
  return { sources: operands.slice(0, -1), targets: operands.slice(-1) };
}

function getInstallUses(args: readonly string[]): FileUse[] {
  if (args.includes("-d")) return createUses("write", new Options(args, "-m -o -g").operands);
  return getTransferUses(args, { source: "read" });
}

function getRsyncUses(args: readonly string[]): FileUse[] {
  const remoteOptions = "-e --rsh --exclude --include --filter -f";
  const options = new Options(args, remoteOptions);

  if (options.has("-n --dry-run")) return createUses("list", options.operands);
  return getTransferUses(args, { source: "read", remoteOptions });
}

function getCurlUses(args: readonly string[]): FileUse[] {
  const options = new Options(args, "-H -d -X -u -A -w -F -o --output");
  const outputs = options.values("-o --output").filter((name) => name !== "-");
  const namedByUrl = options.has("-O --remote-name") ? getUrlFileNames(options) : [];

  return [...overwrite([...outputs, ...namedByUrl]), ...createUses("read", guessPaths(args))];
}

function getWgetUses(args: readonly string[]): FileUse[] {
  const options = new Options(args, "-U -T -t -O --output-document -P");
  const folders = options.values("-P");
  const outputs = options
    .values("-O --output-document")
    .filter((name) => name !== "-" && !folders.includes(name));

  // wget picks a new name when the URL's own is taken, so that overwrites nothing.
  const namedByUrl = options.has("-O") ? [] : getUrlFileNames(options);
  return [
    ...overwrite(outputs),
    ...createUses("write", [...folders, ...namedByUrl]),
    ...createUses("read", guessPaths(args)),
  ];
}

function getUrlFileNames({ operands }: Options): string[] {
  return operands.filter((operand) => operand.includes("://")).map((url) => basename(url));
}

function getGhUses(args: readonly string[]): FileUse[] | undefined {
  const onlyShows = /^(run|pr|issue|repo) (list|view|diff|checks)$/.test(
    args.slice(0, 2).join(" "),
  );
  return onlyShows ? [] : undefined;
}

function getArchiverUses(args: readonly string[]): FileUse[] {
  return createUses("use", guessPaths(args), { depth: "all" });
}

function getTarUses(args: readonly string[]): FileUse[] {
  // Its first word is options, with or without a dash.
  const [first = "", ...rest] = args;
  const dashed = first.startsWith("-") ? first : `-${first}`;
  const options = new Options([dashed, ...rest], "-f --file -C -T -X");
  if (!options.has("-c --create")) return getArchiverUses(args);

  // In `cfz NAME`, the letters after f are options too.
  const archives = /^\w*f\w+$/.test(first) ? rest.slice(0, 1) : options.values("-f --file");
  return [...getArchiverUses(args), ...overwrite(archives.filter((name) => name !== "-"))];
}
