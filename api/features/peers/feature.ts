import * as z from "zod";
import { LIMITS } from "../../contract/limits.ts";
import type { Feature, LiveSession } from "../../engine/feature.ts";
import { createPreview } from "../../session/preview.ts";
import type { Tool } from "../../tools/tool.ts";
import { isWithin, resolveRealFolder } from "../../workspace/folder.ts";
import { boundTool } from "../shared/bound-tool.ts";

const ROWS = 20;

const listSessions = boundTool({
  name: "list_sessions",
  description: "List other chi sessions, last updated first.",
  parameters: z.object({ cwd: z.string().optional().describe("Only those under this folder") }),
  parallel: true,
  resumable: true,
  async run({ peers: { index }, state }: LiveSession, { cwd }, context) {
    const folder = cwd ? resolveRealFolder(context.workspace.resolvePath(cwd)) : "/";
    await index.refresh();
    const rows: string[] = [];
    for (const { session } of index.newestFirst()) {
      const { id, status, dir, title, preview, archived, parent_id } = session;
      if (id === state.id || archived || !isWithin(dir, folder)) continue;
      if (rows.length === ROWS)
        return `${rows.join("\n")}\n[There are more. Give cwd to narrow the list.]`;
      const tie =
        (parent_id === state.id && " (your delegate)") ||
        (id === state.parentId && " (your parent)") ||
        "";
      rows.push(
        `${id}${tie}  ${status}  ${JSON.stringify(dir)}  ${createPreview(title ?? preview)}`,
      );
    }
    return rows.join("\n") || "There are no other sessions.";
  },
});

const sendNote = boundTool({
  name: "send_note",
  description: "Leave context for another session's next turn. It starts none.",
  parameters: z.object({ session: z.string().min(1), text: z.string().min(1) }),
  resumable: true,
  async run({ peers, state }: LiveSession, { session, text }, { callId }) {
    if (Buffer.byteLength(text) > LIMITS.note_bytes) {
      throw new Error(
        `A note may hold at most ${LIMITS.note_bytes} bytes. Put it in a file and send the path.`,
      );
    }
    const id = peers.store.resolve(session);
    if (id === state.id) throw new Error("That is this session. list_sessions shows the others.");
    const receipt = { key: `${state.id}:${callId}`, request: "" };
    await peers.order(id, { type: "note", text, source: `session ${state.id}`, receipt });
    return `The note is with session ${id}.`;
  },
});

export function peerTools(session: LiveSession): Feature {
  let tools: Tool[] | undefined;
  return { tools: () => (tools ??= [listSessions(session), sendNote(session)]) };
}
