import type { Receipt } from "../../contract/sender.ts";

/**
 * Returns the receipt of an order that a tool call sends to another session. A call that is
 * repeated after a crash then takes effect once, and that session's log shows which call it was.
 */
export function createCallReceipt(senderId: string, callId: string): Receipt {
  return { key: `${senderId}:${callId}`, request: "" };
}

/** Whether a receipt's key is that of one of this session's calls. */
export function isCallReceiptOf(senderId: string, key: string): boolean {
  return key.startsWith(`${senderId}:`);
}
