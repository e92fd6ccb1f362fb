import { expect } from "vitest";
import { messages, play } from "../../support/background.ts";
import { calls, test } from "../../support/fixtures.ts";

test("a session finds another and leaves it a note, which starts no turn", async ({
  api,
  model,
}) => {
  const other = await api.create({ title: "Schema work" });
  const id = await api.create();
  const note = (session, text) => calls("send_note", { session, text });
  const script = [
    calls("list_sessions"),
    note(other.slice(0, 8), "v2 is out"),
    note(other, "x".repeat(20_000)),
    note(id, "me"),
  ];
  play(model, { go: script });
  await api.ask(id, "go");

  const [listed, ...sent] = await messages(api, id, (message) => message.role === "tool");
  expect(listed.text).toMatch(new RegExp(`^${other}  idle .* Schema work$`));
  expect(sent.map((message) => message.tool_status)).toEqual(["ok", "error", "error"]);
  expect(await messages(api, other, () => true)).toMatchObject([
    { text: "v2 is out", source: `session ${id}` },
  ]);
  expect(await api.log(other, "turn.started")).toEqual([]);
});
