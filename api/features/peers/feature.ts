// The tools with which a session finds other sessions, leaves them notes and asks them questions.
import * as z from "zod";
import { LIMITS } from "../../contract/limits.ts";
import type { Feature, LiveSession } from "../../engine/feature.ts";
import { createPreview } from "../../session/preview.ts";
import type { SessionState } from "../../session/state.ts";
import type { Summary } from "../../store/summary.ts";
import type { Tool } from "../../tools/tool.ts";
import { isInFolder, resolveRealFolder } from "../../workspace/folder.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import { boundTool } from "../shared/bound-tool.ts";
import { createCallReceipt } from "../shared/call-receipt.ts";
import { askSessionTool } from "./ask-session.ts";
import { mayReach, resolvePeer } from "./reach.ts";

const MAX_LISTED = 20;

export function peerTools(session: LiveSession): Feature {
  let tools: Tool[] | undefined;
  const createTools = (): Tool[] =>
    [listSessionsTool, sendNoteTool, askSessionTool].map((bind) => bind(session));
  return { tools: () => (tools ??= createTools()) };
}

const listSessionsTool = boundTool({
  name: "list_sessions",
  description: "List other chi sessions, last updated first.",
  parameters: z.object({ cwd: z.string().optional().describe("Only those under this folder") }),
  parallel: true,
  resumable: true,

  async run({ peers: { index }, state }: LiveSession, { cwd }, { workspace }) {
    const folder = cwd ? resolveFolder(workspace, cwd) : "/";
    await index.refresh();

    const rows: string[] = [];
    for (const { session: peer } of index.newestFirst()) {
      if (peer.id === state.id || peer.archived || !isInFolder(peer, folder)) continue;
      if (!mayReach(state, peer)) continue;

      if (rows.length === MAX_LISTED) {
        rows.push("[There are more. Give cwd to narrow the list.]");
        break;
      }
      rows.push(formatPeer(peer, state));
    }
    return rows.join("\n") || "There are no other sessions.";
  },
});

const sendNoteTool = boundTool({
  name: "send_note",
  description: "Leave context for another session's next turn. It starts none.",
  parameters: z.object({ session: z.string().min(1), text: z.string().min(1) }),
  resumable: true,

  async run(self: LiveSession, { session, text }, { callId }) {
    const { peers, state } = self;
    if (Buffer.byteLength(text) > LIMITS.note_bytes) {
      throw new Error(
        `A note may hold at most ${LIMITS.note_bytes} bytes. Put it in a file and send the path.`,
      );
    }

    const id = await resolvePeer(self, session);
    if (id === state.id) throw new Error("That is this session. list_sessions shows the others.");

    const receipt = createCallReceipt(state.id, callId);
    await peers.order(id, { type: "note", text, source: `session ${state.id}`, receipt });
    return `The note is with session ${id}.`;
  },
});

/** In a sandbox the disk is not consulted, which would tell what lies outside it. */
function resolveFolder(workspace: Workspace, cwd: string): string {
  const path = workspace.resolvePath(cwd);
  return workspace.sandbox ? path : resolveRealFolder(path);
}

function formatPeer(peer: Summary["session"], self: SessionState): string {
  const name = peer.id + formatRelation(peer, self);
  const title = createPreview(peer.title ?? peer.preview);
  return [name, peer.status, JSON.stringify(peer.dir), title].join("  ");
}

function formatRelation(peer: Summary["session"], self: SessionState): string {
  if (peer.parent_id === self.id) return " (your delegate)";
  if (peer.id === self.parentId) return " (your parent)";
  return "";
}
