// The files that tell the agent how to work: the user's own, each enclosing folder's, those that
// the config names, and all that they import.
import { dirname, join, resolve } from "node:path";
import { fromHome } from "../../config/paths.ts";
import { isWithin } from "../../workspace/folder.ts";
import {
  findNamed,
  findProjectRoot,
  findRealPath,
  getKind,
  getStamp,
  listEnclosingFolders,
  listNames,
  type ProjectFolder,
} from "../project/folders.ts";
import { type Origin, type SetupReader, USER } from "../project/setup-reader.ts";
import { type ProjectFile, readProjectFile, readUserFile } from "../shared/project-file.ts";
import { findImports, isPlainlyFile } from "./imports.ts";

const MAX_FILE_BYTES = 64 * 1024;
const MAX_IMPORT_DEPTH = 5;
const MAX_IMPORTS = 100;
/** So all instructions together take at most about half of a model's window. */
const BYTES_PER_WINDOW_TOKEN = 2;
const MAX_TOTAL_BYTES = 256 * 1024;

/** Of a folder's files, the first that has text is used. */
const FOLDER_FILES = ["AGENTS.md", "CLAUDE.md", ".claude/CLAUDE.md"];
/** One person's additions, which follow it. */
const LOCAL_FILE = "CLAUDE.local.md";
/** After the AGENTS.md in chi's config folder. The first that has text is used. */
const HOME_FILES = [".agents/AGENTS.md", ".claude/CLAUDE.md", ".codex/AGENTS.md"];

export const INSTRUCTION_NAMES = [...FOLDER_FILES, LOCAL_FILE];

export interface InstructionFile {
  path: string;
  /** Absent if it is refused or too large to read. */
  text?: string;
  /** False when the model is only told where it is. */
  fits: boolean;
  refusal?: string;
  /** The subfolder that it is for, if it does not hold for the whole session. */
  subfolder?: string;
}

export interface Instructions {
  /** The most general first, and each before those that it imports. */
  files: InstructionFile[];
  /** The stamp of each path that was tried. While none changes, the files are the same. */
  stamps: Map<string, string | undefined>;
}

/** Where a file was come upon. */
interface Source {
  origin: Origin;
  depth: number;
  subfolder?: string;
}

/** Reads a session's instructions, with those of `subfolders`. `window` is in tokens. */
export async function loadInstructions(
  reader: SetupReader,
  window: number,
  subfolders: ProjectFolder[] = [],
): Promise<Instructions> {
  const loader = new InstructionLoader(reader, window);
  const { skip_agents_md, append_system_prompt } = reader.context.config.latest();

  if (!skip_agents_md) {
    if (reader.usesHome) await loader.addUserFile();
    for (const folder of listEnclosingFolders(reader.context)) await loader.addFolder(folder);
  }

  const appended = Array.isArray(append_system_prompt) ? append_system_prompt : [];
  for (const file of appended) await loader.addConfiguredFile(file);

  if (!skip_agents_md) {
    for (const folder of subfolders) await loader.addFolder(folder, folder.path);
  }
  return loader;
}

class InstructionLoader implements Instructions {
  readonly files: InstructionFile[] = [];
  readonly stamps = new Map<string, string | undefined>();

  private readonly realPaths = new Set<string | undefined>();
  private bytesLeft: number;
  private importsLeft = MAX_IMPORTS;

  constructor(
    private readonly reader: SetupReader,
    window: number,
  ) {
    this.bytesLeft = Math.min(window * BYTES_PER_WINDOW_TOKEN, MAX_TOTAL_BYTES);
  }

  addUserFile(): Promise<void> {
    const { config, home } = this.reader.context.config.paths;
    const paths = [join(config, "AGENTS.md"), ...HOME_FILES.map((file) => join(home, file))];
    return this.addFirst(paths, { origin: USER, depth: 0 });
  }

  async addFolder({ path, root }: ProjectFolder, subfolder?: string): Promise<void> {
    const source: Source = { origin: { kind: "project", root }, depth: 0, subfolder };

    // Further down, a `claude.md` is more often a page of the project's manual.
    const names = subfolder === undefined ? listNames(path) : [];
    const locate = (name: string): string => findNamed(path, names, name) ?? join(path, name);

    await this.addFirst(FOLDER_FILES.map(locate), source);
    await this.add(locate(LOCAL_FILE), source);
  }

  /** The user has named this file, so it may be outside the project, or lead there. */
  async addConfiguredFile(given: string): Promise<void> {
    const { context } = this.reader;
    const path = resolve(context.workspace.dir, fromHome(given, context.config.paths));
    const root = findProjectRoot(context, context.workspace.dir);
    const isInProject = isWithin(path, root);

    // Nothing that it imports was named by the user, and a confined token may not have that.
    const origin: Origin = isInProject || !this.reader.usesHome ? { kind: "project", root } : USER;
    await this.add(path, { origin, depth: 0 }, () =>
      isInProject
        ? readProjectFile(context, path, MAX_FILE_BYTES)
        : readUserFile(path, MAX_FILE_BYTES),
    );
  }

  private async addFirst(paths: string[], source: Source): Promise<void> {
    let used: string | undefined;

    for (const path of paths) {
      if (used === undefined) {
        if (await this.add(path, source)) used = path;
      } else if (this.reader.maySee(path, source.origin) && !this.has(path)) {
        this.passOver(path, `${used} is used in its place`);
      }
    }
  }

  /** Adds a file and its imports. Returns whether it has instructions that the model may have. */
  private async add(
    path: string,
    source: Source,
    read: () => Promise<ProjectFile> = () => this.reader.read(path, source.origin, MAX_FILE_BYTES),
  ): Promise<boolean> {
    const stamp = getStamp(path);
    this.stamps.set(path, stamp);
    if (stamp === undefined) return false;
    if (this.has(path)) return true;

    const file = await read();
    if (file.kind === "missing") return false;
    if (file.kind === "refused") {
      this.files.push({ path, fits: false, refusal: file.reason, subfolder: source.subfolder });
      this.passOver(path, file.reason);
      return false;
    }

    const text = file.kind === "text" ? file.text.trim() : undefined;
    if (text === "" || text?.includes("\0")) {
      this.passOver(path, text ? "it is not text" : "it is empty");
      return false;
    }

    this.keep(path, text, source.subfolder);
    for (const mention of findImports(text ?? "")) await this.addImport(mention, path, source);
    return true;
  }

  private keep(path: string, text: string | undefined, subfolder: string | undefined): void {
    const bytes = text === undefined ? Infinity : Buffer.byteLength(text);
    const fits = bytes <= this.bytesLeft;
    if (fits) this.bytesLeft -= bytes;

    this.realPaths.add(findRealPath(path));
    this.files.push({ path, text, fits, subfolder });

    if (fits) this.reader.noteLoaded({ kind: "instructions", path });
    else this.passOver(path, "it is too long to include, so the model is told to read it");
  }

  private async addImport(mention: string, importer: string, source: Source): Promise<void> {
    const { reader } = this;
    const origin = reader.checkOrigin(importer, source.origin);

    // The text of a linked file was written for the place where it really is.
    const given = fromHome(mention, reader.context.config.paths);
    const places = [findRealPath(importer) ?? importer, importer].map((file) =>
      resolve(dirname(file), given),
    );
    const path = places.find((place) => getKind(place) === "file" && reader.maySee(place, origin));

    if (path === undefined) {
      if (!isPlainlyFile(mention)) return;

      const [expected = given] = places;
      this.stamps.set(expected, getStamp(expected));
      return this.passOver(expected, `${importer} imports it, but it was not found`);
    }
    if (this.has(path)) return;

    if (source.depth === MAX_IMPORT_DEPTH) {
      return this.passOver(path, `imports go at most ${MAX_IMPORT_DEPTH} deep`);
    }
    if (this.importsLeft === 0) return this.passOver(path, `at most ${MAX_IMPORTS} are imported`);

    this.importsLeft--;
    await this.add(path, { ...source, origin, depth: source.depth + 1 });
  }

  private has(path: string): boolean {
    return this.realPaths.has(findRealPath(path) ?? path);
  }

  private passOver(path: string, detail: string): void {
    this.reader.notePassedOver({ kind: "instructions", path, detail });
  }
}
