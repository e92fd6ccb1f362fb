import type { Message } from "../../contract/messages.ts";
import type { LiveSession } from "../../engine/feature.ts";
import type { ChatRequest, ModelTarget } from "../../models/types.ts";

export interface SideRequest {
  reason: "recap" | "plugin";
  target: ModelTarget;
  request: ChatRequest;
  signal: AbortSignal;
}

/** Asks the model outside the conversation. Only its usage is logged, so that totals count it. */
export async function sendSideRequest(
  session: LiveSession,
  { reason, target, request, signal }: SideRequest,
): Promise<Omit<Message, "id" | "role">> {
  const { message } = await session.models.generate(target, request, { signal });

  const { usage, model } = message;
  if (usage) session.commit([{ type: "usage.added", reason, usage, model }]);
  return message;
}
