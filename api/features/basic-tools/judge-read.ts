import { sessionInfo } from "../../engine/approval.ts";
import type { LiveSession } from "../../engine/feature.ts";
import type { ReadVerdict } from "../../tools/tool.ts";

/** Returns what the guardrails would say to a call of `tool` that reads only this path. */
export async function judgeRead(
  session: LiveSession,
  path: string,
  tool: string,
): Promise<ReadVerdict> {
  const guardrails = await session.guardrails();
  const call = { tool, arguments: { path }, effects: { reads: [path] } };
  return guardrails.judge({ ...call, ...sessionInfo(session.state) });
}
