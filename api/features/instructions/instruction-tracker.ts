import { basename } from "node:path";
import type { Config } from "../../config/schema.ts";
import type { EventDraft, SessionEvent } from "../../contract/events.ts";
import type { ToolCall } from "../../contract/messages.ts";
import type { LiveSession, PreservedSection, TurnRun } from "../../engine/feature.ts";
import { turnNote } from "../../session/turn-events.ts";
import { getContextPolicy } from "../context/policy.ts";
import { ProblemNotices } from "../extensions/problem-notices.ts";
import { getStamp } from "../project/folders.ts";
import { SetupReader } from "../project/setup-reader.ts";
import {
  INSTRUCTION_NAMES,
  type InstructionFile,
  type Instructions,
  loadInstructions,
} from "./instruction-files.ts";
import { formatInstructions, hasSection, listHeadedPaths } from "./prompt-text.ts";
import { listNamedPaths, listSubfolders } from "./subfolders.ts";

/** A message that told the model of a file. Its `source` is the file's path. */
interface Note {
  seq: number;
  messageId: string;
  path: string;
  text: string;
}

/** The files as they were last read, and what that reading depended on. */
interface Reading extends Instructions {
  config: Config;
  window: number;
  subfolders: Set<string>;
}

/**
 * Keeps the model's knowledge of the instruction files current. The prompt is never changed, since
 * hosts cache it: whatever is new or different is said in a note at the conversation's end.
 */
export class InstructionTracker {
  private readonly notes: Note[] = [];
  /** The calls since the model last spoke. */
  private recentCalls: ToolCall[] = [];
  private readonly warnings: ProblemNotices;
  private reading?: Reading;
  /** The reading that the model has been told all of. */
  private told?: Reading;

  constructor(private readonly session: LiveSession) {
    this.warnings = new ProblemNotices(session, "instructions_unread");
  }

  fold(event: SessionEvent): void {
    this.warnings.fold(event);
    if (event.type === "tool.started") this.recentCalls.push(event.call);
    if (event.type === "context.rewritten") this.told = undefined;
    // Between turns a person may have trusted the project, or changed a rule.
    if (event.type === "turn.started" && this.reading?.files.some(({ refusal }) => refusal)) {
      this.reading = undefined;
    }
    if (event.type !== "message.added") return;

    const { id, role, kind, source, text } = event.message;
    if (role === "assistant") this.recentCalls = [];
    if (kind === "turn_note" && source?.startsWith("/")) {
      this.notes.push({ seq: event.seq, messageId: id, path: source, text });
    }
  }

  /** Returns what a new prompt says of the files. */
  async listPromptSections(): Promise<string[]> {
    const { files } = await this.read();
    return files.filter(({ subfolder }) => subfolder === undefined).map(formatInstructions);
  }

  /** Tells the model of each file that is new to it, has changed or has gone. */
  async tellChanges(run: TurnRun): Promise<void> {
    const reading = await this.read();
    if (reading === this.told) return;

    const notes = this.getLatestNotes();
    const changed = reading.files.flatMap((file) => this.describeChange(run.id, file, notes));
    run.commit([...this.describeRemovals(run.id, reading.files, notes), ...changed]);
    this.told = reading;
  }

  listPreservedSections(): PreservedSection[] {
    return [...this.getLatestNotes().values()].map(({ messageId, text }) => ({
      messageId,
      title: "Instructions that came after the system prompt",
      text,
    }));
  }

  /** Reads the files again only if one of them, or anything else that matters, has changed. */
  private async read(): Promise<Reading> {
    const { session, reading } = this;
    const config = session.config.latest();
    const { window } = await getContextPolicy(session);
    const named = this.recentCalls.flatMap((call) => listNamedPaths(session, call));

    const isCurrent =
      reading?.config === config &&
      reading.window === window &&
      [...reading.stamps].every(([path, stamp]) => getStamp(path) === stamp) &&
      listSubfolders(session, named).every(({ path }) => reading.subfolders.has(path));
    if (isCurrent) return reading;

    const noted = [...this.getLatestNotes().keys()].filter(isInstructionFile);
    const folders = listSubfolders(session, [...noted, ...named]);
    const { files, stamps } = await loadInstructions(new SetupReader(session), window, folders);
    for (const file of files) this.warnIfLeftOut(file);

    const subfolders = new Set(folders.map(({ path }) => path));
    this.reading = { files, stamps, config, window, subfolders };
    return this.reading;
  }

  private warnIfLeftOut(file: InstructionFile): void {
    if (file.refusal !== undefined) this.warnings.warn(formatInstructions(file));
  }

  /** By path. A turn that is rolled back takes its notes with it. */
  private getLatestNotes(): Map<string, Note> {
    const { messages } = this.session.state;
    const standing = this.notes.filter(({ seq }) => messages.includes(seq));
    return new Map(standing.map((note) => [note.path, note]));
  }

  /** The part of the prompt that has the instruction files. */
  private get promptEnd(): string {
    const system = this.session.conversation.prompt?.system ?? "";
    return system.slice(system.indexOf(`\nFolder: ${this.session.state.dir}\n`) + 1);
  }

  private describeChange(
    turnId: string,
    file: InstructionFile,
    notes: Map<string, Note>,
  ): EventDraft[] {
    const { workspace } = this.session;
    const note = notes.get(file.path);

    // The log has each text with its secrets masked.
    const isKnown = (section: string): boolean => {
      const masked = workspace.secretMask.maskText(section);
      return note ? note.text.endsWith(masked) : hasSection(this.promptEnd, masked);
    };
    const section = formatInstructions(file);
    if (isKnown(section) || isKnown(formatInstructions({ ...file, fits: true }))) return [];

    const isNew = !note && !listHeadedPaths(this.promptEnd).includes(file.path);
    const scope = file.subfolder ? `your work in ${file.subfolder}` : "your work from now on";
    const lead = isNew
      ? `These instructions hold for ${scope}.`
      : `This file has changed. What follows replaces its earlier text, for ${scope}.`;

    const events = [createNote(turnId, file.path, `${lead}\n${section}`)];
    if (file.refusal !== undefined) return events;

    const name = workspace.formatPath(file.path);
    const text = isNew ? `The model was given ${name}.` : `The model was given the new ${name}.`;
    return [
      ...events,
      { type: "notice", turn_id: turnId, code: "instructions", level: "info", text },
    ];
  }

  private describeRemovals(
    turnId: string,
    files: InstructionFile[],
    notes: Map<string, Note>,
  ): EventDraft[] {
    // A file's own text may have a line that looks like a heading.
    const current = files.flatMap(({ path, text = "" }) => [path, ...listHeadedPaths(text)]);
    const known = new Set([...listHeadedPaths(this.promptEnd), ...notes.keys()]);

    return [...known].flatMap((path) => {
      const text = `The instructions from ${path} no longer hold.`;
      const needsTelling = !current.includes(path) && notes.get(path)?.text !== text;
      return needsTelling ? [createNote(turnId, path, text)] : [];
    });
  }
}

function isInstructionFile(path: string): boolean {
  return INSTRUCTION_NAMES.includes(basename(path));
}

function createNote(turnId: string, path: string, text: string): EventDraft {
  const note = turnNote(turnId, text);
  return { ...note, message: { ...note.message, source: path } };
}
