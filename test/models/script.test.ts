import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { assistant, result, rig, user } from "./rig.ts";

const SCRIPT = `rules:
  - match: show (\\S+)
    steps:
      - reasoning: I should read it.
        tool_calls: [{ name: read, arguments: { path: "{{1}}" } }]
      - "It says: {{result}}"
  - match: fail
    steps: [{ error: { status: 429, message: Slow down } }]
  - match: sleep
    steps: [{ text: one two, word_delay: 60 }]
  - steps: [{ text: "You said {{prompt}}", delay: 0.001 }]
`;

function scripted(text = SCRIPT) {
  const made = rig({ hosts: { fake: { api: "script", file: "script.yml" } } });
  mkdirSync(made.paths.config, { recursive: true });
  writeFileSync(join(made.paths.config, "script.yml"), text);
  return made;
}

test("the history alone picks the rule and the step", async () => {
  const prompt = user("Please SHOW a.txt");
  const { message } = await scripted().ask({ messages: [user("fail"), assistant("no"), prompt] });
  expect(message).toMatchObject({
    model: "fake:script",
    reasoning: "I should read it.",
    tool_calls: [{ arguments: { path: "a.txt" } }],
  });
  const messages = [
    prompt,
    assistant("", message),
    result(message.tool_calls[0].id, "$& hi\n"),
    user("fail", { kind: "note" }),
  ];
  expect((await scripted().ask({ messages })).message.text).toBe("It says: $& hi");
});

test("a scripted error is classified and retried like a host's", async () => {
  const { ask, notices } = scripted();
  await expect(ask({ messages: [user("fail")] })).rejects.toMatchObject({ kind: "rate_limit" });
  expect(notices).toHaveLength(5);
});

test("a slow reply streams word by word and can be canceled", async () => {
  const control = new AbortController();
  const options = { signal: control.signal, onDelta: (_, text) => control.abort(text) };
  await expect(scripted().ask({ messages: [user("sleep")] }, options)).rejects.toBe("one");
});

test("a script saved as UTF-16 with CRLF reads the same", async () => {
  const { ask } = scripted(Buffer.from(`\ufeff${SCRIPT.replaceAll("\n", "\r\n")}`, "utf16le"));
  expect((await ask()).message.text).toBe("You said hi");
});

test.each([
  ["rules:\n  - steps: [a\n", /script\.yml.*line 3/],
  ["rules:\n  - steps: [{ txt: a }]", /rules\.0\.steps\.0.*txt/],
  ["rules:\n  - { match: '(', steps: [a] }", /rules\.0\.match: Not a regular/],
  ["rules:\n  - { match: other, steps: [a] }", /No rule/],
])("a mistake in a script is named: %j", async (text, words) => {
  await expect(scripted(text).ask()).rejects.toThrow(words);
});

test("the demo needs no config, says what it is, and calls tools when asked to", async () => {
  const { ask } = rig();
  const say = async (text, request) =>
    (await ask({ messages: [user(text)], ...request }, { model: "demo" })).message;
  expect((await say("hello")).text).toContain("not a language model");
  expect((await say("use a tool")).tool_calls).toMatchObject([{ name: "execute" }]);
  expect((await say("ask me a question")).tool_calls).toMatchObject([
    { name: "ask_user_question", arguments: { options: ["Tabs", "Spaces"] } },
  ]);
  expect((await say("Sum up: use a tool", { tools: [] })).tool_calls).toBeUndefined();
});
