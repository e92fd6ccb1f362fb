import { expect, test } from "vitest";
import { parseDiff } from "../../api/web/content/diff-lines.ts";
import { buildTimeline } from "../../api/web/state/timeline.ts";

test("a diff's content is never taken for its headers", () => {
  const diff =
    "diff --git a/q.sql b/q.sql\n--- a/q.sql\n+++ b/q.sql\n@@ -7,2 +7,2 @@\n--- old\n+++ new\n same\n--- a/gone\n+++ /dev/null\n@@ -1 +0,0 @@\n-x\n";
  expect(parseDiff(diff).map(({ kind, number, text }) => [kind, number, text])).toEqual([
    ["file", undefined, "q.sql"],
    ["removed", 7, "--- old"],
    ["added", 7, "+++ new"],
    ["same", 8, " same"],
    ["file", undefined, "gone"],
    ["removed", 1, "-x"],
  ]);
});

test("a tool's result is shown once, wherever the loaded part of the log begins", () => {
  const call = { id: "c", name: "read", arguments: {} };
  const result = { id: "m2", role: "tool", text: "ok", tool_call_id: "c", tool_name: "read" };
  const log = [
    {
      type: "message.added",
      message: { id: "m1", role: "assistant", text: "", tool_calls: [call] },
    },
    { type: "tool.started", call },
    { type: "from.a.newer.chi" },
    { type: "tool.finished", message: result },
  ].map((event, seq) => ({ ...event, seq, turn_id: "t" }));
  for (const from of log.keys()) {
    expect(buildTimeline(log.slice(from)).items).toMatchObject([{ calls: [{ call, result }] }]);
  }
});
