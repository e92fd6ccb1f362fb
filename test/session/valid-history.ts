import assert from "node:assert/strict";
import type { Message } from "../../api/contract/messages.ts";

/** Throws unless each reply's calls are followed at once by their results, in order, and no result stands alone. */
export function assertCallsHaveResults(messages: Message[]): void {
  let open: string[] = [];
  for (const [index, { role, tool_call_id, tool_calls = [] }] of messages.entries()) {
    if (role === "tool")
      assert.equal(tool_call_id, open.shift(), `message ${index} is not the next call's result`);
    else {
      assert.deepEqual(open, [], `message ${index} comes before the results of all calls`);
      open = tool_calls.map((call) => call.id);
    }
  }
  assert.deepEqual(open, [], "a call has no result");
}
