import { expect, test } from "vitest";
import { mock, rigAt } from "./rig.ts";

test("a reply streams and comes back with its tool calls", async () => {
  const host = await mock({ text: "Looking.", tool_calls: [{ name: "read", arguments: { path: "a" } }] });
  const { ask, shown } = rigAt(host.url);
  const { message } = await ask();
  expect(message).toMatchObject({ text: "Looking.", tool_calls: [{ name: "read", arguments: { path: "a" } }] });
  expect(shown.text).toBe("Looking.");
});
