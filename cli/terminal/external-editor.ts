import { spawn } from "node:child_process";
import { once } from "node:events";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { withScratchFolder } from "../io/scratch-folder.ts";
import { readUserFile } from "../io/user-file.ts";
import { decodeText, type Env, LIMITS } from "../local.ts";

/** The exit code with which a shell says that it found no such program. */
const NOT_FOUND = 127;

/** Opens a text in the person's own editor, and returns what was saved. Throws if that fails. */
export function editExternally(text: string, env: Env): Promise<string> {
  return withScratchFolder(async (folder) => {
    const path = join(folder, "message.md");

    await writeFile(path, text && `${text}\n`, { mode: 0o600 });
    await runEditor(env.VISUAL || env.EDITOR || "vi", path);
    return decodeText(readUserFile(path, "the message", LIMITS.prompt_bytes)).trimEnd();
  });
}

/** As for git, the editor is a shell command, so it may have arguments: `code --wait`. */
async function runEditor(editor: string, path: string): Promise<void> {
  // The trap keeps the shell waiting for an editor that outlives a Ctrl+C.
  const script = `trap : INT; ${editor} "$@"`;
  const child = spawn("/bin/sh", ["-c", script, "sh", path], { stdio: "inherit" });
  const [code, signal] = await ignoringInterrupts(once(child, "exit"));

  if (code === NOT_FOUND) throw new Error(`There is no editor "${editor}". Set EDITOR to yours.`);
  if (code !== 0) throw new Error(`The editor "${editor}" ended with ${signal ?? code}.`);
}

/** Ctrl+C reaches chi too, but is meant for the editor. */
async function ignoringInterrupts<T>(work: Promise<T>): Promise<T> {
  const listeners = process.listeners("SIGINT");
  const ignore = (): void => undefined;

  process.on("SIGINT", ignore);
  for (const listener of listeners) process.off("SIGINT", listener);

  try {
    return await work;
  } finally {
    for (const listener of listeners) process.on("SIGINT", listener);
    process.off("SIGINT", ignore);
  }
}
