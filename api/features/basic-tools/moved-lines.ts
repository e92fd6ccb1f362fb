import type { ToolCall } from "../../contract/messages.ts";
import type { CallReview } from "../../engine/feature.ts";
import { parseLineEdit } from "../../tools/edit.ts";
import { locate } from "../../tools/file-access.ts";
import type { SeenFiles } from "../../tools/seen-files.ts";
import type { Workspace } from "../../workspace/workspace.ts";

const REASON = "an earlier edit of this step moved those lines. Read them again, or use old_text";

/**
 * Refuses an edit by line numbers below an edit of the same reply that added or removed lines. The
 * model may have counted them before that edit or after it, and the wrong guess would silently
 * replace other lines.
 */
export async function reviewLineEdit(
  call: ToolCall,
  seenFiles: SeenFiles,
  workspace: Workspace,
): Promise<CallReview | undefined> {
  const edit = call.name === "edit" ? parseLineEdit(call.arguments) : undefined;
  if (!edit) return undefined;

  let realPath: string;
  try {
    realPath = await locate(workspace.resolvePath(edit.path), "write", workspace);
  } catch {
    // The edit fails in the same way, and tells the model.
    return undefined;
  }

  const movedFrom = seenFiles.getMovedLine(workspace.formatPath(realPath));
  if (movedFrom === undefined || edit.lastLine < movedFrom) return undefined;

  return { deny: { rule: "moved-lines", reason: REASON } };
}
