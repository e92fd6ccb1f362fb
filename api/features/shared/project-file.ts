// A project's files may come from anyone, and may be links to anything. Whatever chi reads from a
// project with no tool call, such as AGENTS.md, it reads through here.
import { statSync } from "node:fs";
import { hasErrorCode, messageOf } from "../../base/errors.ts";
import { decodeText } from "../../base/text-file.ts";
import { sessionInfo } from "../../engine/approval.ts";
import type { LiveSession } from "../../engine/feature.ts";
import { openConfinedFile, type PathJudge } from "../../workspace/confined-files.ts";
import { isWithin } from "../../workspace/folder.ts";
import { isSecretFile } from "../../workspace/secret-files.ts";

/** As much of a session as it takes to read its project. A server can make one with no worker. */
export type ProjectContext = Pick<LiveSession, "state" | "workspace" | "config" | "guardrails">;

export type ProjectFile =
  | { kind: "text"; text: string }
  | { kind: "missing" }
  | { kind: "too_large" }
  /** The rules keep it from the model, or it cannot be read. `reason` tells nothing of its text. */
  | { kind: "refused"; reason: string };

/**
 * Reads a file as text if the session's model could `read` it unasked: the guardrails allow it, the
 * sandbox can reach it, and it holds no credentials. It never asks a person, and never throws.
 * `judgeFurther` may refuse what those allow.
 */
export function readProjectFile(
  session: ProjectContext,
  path: string,
  maxBytes: number,
  judgeFurther?: PathJudge,
): Promise<ProjectFile> {
  return readFile(path, maxBytes, async (realPath) => {
    const { sandbox } = session.workspace;
    if (sandbox && !sandbox.mayRead(realPath)) throw new Error("it leads outside the sandbox");

    await checkRules(session, path, realPath);
    await judgeFurther?.(realPath);
  });
}

/** As `readProjectFile`, for a file of the user's own set-up, which no sandbox hides. */
export function readHomeFile(
  session: ProjectContext,
  path: string,
  maxBytes: number,
): Promise<ProjectFile> {
  return readFile(path, maxBytes, (realPath) => {
    // The rules guard all of chi's config folder, but its Markdown is there to be read.
    const isInConfig = isWithin(path, session.config.paths.config) && /\.md$/i.test(realPath);
    return isInConfig ? undefined : checkRules(session, path, realPath);
  });
}

/** As `readProjectFile`, for a file outside the project that the user's own config names. */
export function readUserFile(path: string, maxBytes: number): Promise<ProjectFile> {
  return readFile(path, maxBytes, () => {});
}

async function readFile(path: string, maxBytes: number, judge: PathJudge): Promise<ProjectFile> {
  try {
    // Most projects lack most such files, and those need not load the guardrails.
    if (!statSync(path, { throwIfNoEntry: false })?.isFile()) return { kind: "missing" };

    const { handle, stats } = await openConfinedFile(path, judge);
    try {
      if (stats.size > maxBytes) return { kind: "too_large" };
      return { kind: "text", text: decodeText(await handle.readFile()) };
    } finally {
      await handle.close();
    }
  } catch (error) {
    if (hasErrorCode(error, "ENOENT", "ENOTDIR")) return { kind: "missing" };
    return { kind: "refused", reason: messageOf(error) };
  }
}

async function checkRules(session: ProjectContext, path: string, realPath: string): Promise<void> {
  // A rule may name the link or its target.
  const guardrails = await session.guardrails();
  const { verdict, rule, reason } = await guardrails.judge({
    ...sessionInfo(session.state),
    tool: "read",
    arguments: { path },
    effects: { reads: [...new Set([path, realPath])] },
  });
  if (verdict !== "allow") throw new Error(`the rule ${rule} objects (${reason})`);

  if (await isSecretFile(realPath)) throw new Error("it leads to a file that holds credentials");
}
