import { symlinkSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { expect } from "vitest";
import { eventually, killAndWait } from "../../support/chi.ts";
import { calls, held, test } from "../../support/fixtures.ts";
import { PIXEL } from "../session-rig.ts";
import { openEditor, startEditor } from "./rig.ts";

const image = { type: "image", mimeType: "image/png", data: PIXEL.toString("base64") };
const link = (path: string) => ({
  type: "resource_link",
  name: "x",
  uri: `${pathToFileURL(path)}`,
});
const lastSent = (model) => JSON.stringify(model.requests.at(-1).messages.at(-1));

test("text and thinking arrive while the model writes, and only once", async ({ home, model }) => {
  const reply = { ...held("Half"), reasoning: "Hmm." };
  model.queue(reply);
  const editor = await openEditor(home);

  const turn = editor.prompt("Hello");
  await editor.shows("Half");
  reply.finish();

  expect(await turn).toBe("end_turn");
  expect([editor.text(), editor.text("agent_thought_chunk")]).toEqual(["Half", "Hmm."]);
  expect(editor.updates("user_message_chunk")).toEqual([]);
  expect(await editor.quit()).toMatchObject({ code: 0, stderr: "" });
});

test("mentions, unsaved buffers, images and files reach the model", async ({ home, model }) => {
  const editor = await openEditor(home);
  const buffer = { uri: `file://${home.dir}/b.md#L2:3`, text: "unsaved ``` text" };
  const blob = { uri: "file:///x/data.bin", blob: "AAEC" };

  await editor.prompt(
    "Compare",
    link(`${home.dir}/a b#.txt`),
    "with ",
    { type: "resource", resource: buffer },
    { type: "resource_link", name: "x", uri: `file://${home.dir}/100%.txt` },
    { type: "resource_link", name: "x", uri: "https://example.com/a" },
    { type: "resource", resource: blob },
    image,
  );

  const sent = lastSent(model);
  expect(sent).toContain("Compare ./a b#.txt with ./b.md#L2:3 ./100%.txt https://example.com/a");
  expect(sent).toContain("````\\nunsaved ``` text\\n````");
  expect(sent).toMatch(/attached file ..data\.bin.., of 3 bytes/);
  expect(sent).toContain("data:image/png;base64,");
  expect(await editor.prompt(image)).toBe("end_turn");
});

test("a prompt that cannot be sent says why, and the session goes on", async ({ home, model }) => {
  const editor = await openEditor(home);

  for (const [blocks, cause] of [
    [[], "empty"],
    [[" \n"], "empty"],
    [[{ type: "audio", mimeType: "audio/wav", data: "AAAA" }], "no audio"],
    [[{ ...image, data: "data:image/png;base64,AAAA" }], "not in base64"],
    [[{ ...image, data: "AAAA" }], "image"],
    [Array(21).fill(image), "at most 20 images"],
    [["x".repeat(5 * 2 ** 20)], "over the limit"],
  ]) {
    const refusal = { code: -32602, message: expect.stringContaining(cause) };
    await expect(editor.prompt(...blocks)).rejects.toMatchObject(refusal);
  }

  expect([await editor.prompt("Hello"), model.requests.length]).toEqual(["end_turn", 1]);
});

test("calls show their files, by the editor's name for a linked folder", async ({
  home,
  model,
}) => {
  const lines = Array.from({ length: 30 }, (_, index) => `line ${index + 1}\r\n`);
  home.write("a.txt", lines.with(1, "old\r\n").with(24, "old\r\n").join(""));
  home.write("p.png", PIXEL);
  const cwd = `${home.root}/link`;
  symlinkSync(home.dir, cwd);
  model.queue(
    calls("read", { path: "a.txt", start_line: 2 }),
    calls("edit", { path: "a.txt", old_text: "old", new_text: "new", replace_all: true }),
    calls("write", { path: "b.txt", content: "no newline" }),
    calls("write", { path: "big.txt", content: "a long line\n".repeat(9000) }),
    calls("read", { path: "p.png" }),
    calls("read", { path: "missing.txt", start_line: -1 }),
    calls("call_tool", { tool: "glob", args: { pattern: "*.png" } }),
  );
  const editor = await openEditor(home, [], { cwd });

  await editor.prompt("Look at", link(`${cwd}/a.txt`));

  expect(model.requests[0].messages.at(-1).content).toContain("Look at ./a.txt");
  const path = `${cwd}/a.txt`;
  expect(editor.toolCalls()).toMatchObject([
    { kind: "read", title: "read a.txt", locations: [{ path, line: 2 }], status: "completed" },
    {
      locations: [
        { path, line: 2 },
        { path, line: 25 },
      ],
      content: [
        { type: "diff", oldText: expect.stringMatching(/^line 1\r\nold\r\nline 3/) },
        { type: "diff", newText: expect.stringContaining("line 24\r\nnew\r\nline 26") },
      ],
    },
    { content: [{ path: `${cwd}/b.txt`, oldText: null, newText: "no newline" }] },
    { content: [{ content: { text: expect.stringContaining("The diff is cut here") } }] },
    { content: [{}, { content: { type: "image", mimeType: "image/png" } }] },
    { status: "failed" },
    { kind: "search", name: "glob", status: "completed" },
  ]);
});

test("slash commands are listed after the session's response, and run", async ({ home, model }) => {
  const editor = await openEditor(home);
  const { availableCommands } = await eventually(
    () => editor.updates("available_commands_update")[0],
  );

  expect(availableCommands).toContainEqual({
    name: "title",
    description: "Show or set the title",
    input: { hint: "[TEXT]" },
  });
  const indexOf = (found) => editor.messages.findIndex(found);
  expect(indexOf(({ result }) => result?.sessionId)).toBeLessThan(
    indexOf(({ method }) => method === "session/update"),
  );

  expect(await editor.prompt("/title Mine")).toBe("end_turn");
  expect(await editor.prompt("!echo one && echo two")).toBe("end_turn");
  expect(editor.updates("session_info_update")).toMatchObject([{ title: "Mine" }]);
  expect(editor.text()).toContain("```\none\ntwo\n");
  expect(model.requests).toEqual([]);
});

test("a project's command file is offered, and takes a mention", async ({ home, model }) => {
  home.write(
    ".claude/commands/fix.md",
    "---\ndescription: Fix a file\n---\nPlease mend $ARGUMENTS now.\n",
  );
  await home.run(["trust", home.dir]);
  const editor = await openEditor(home);

  await editor.prompt("/fix ", link(`${home.dir}/a.txt`));

  const [{ availableCommands }] = editor.updates("available_commands_update");
  expect(availableCommands).toContainEqual(expect.objectContaining({ name: "fix" }));
  expect(lastSent(model)).toContain("Please mend ./a.txt now.");
  expect(editor.updates("user_message_chunk")).toEqual([]);
});

test("what an editor adds to a shell command never runs", async ({ home, model }) => {
  const editor = await openEditor(home);

  await editor.prompt("!true", { type: "resource", resource: { uri: "x:y", text: "touch ran" } });
  await editor.prompt("!true", "touch ran");

  expect([home.has("ran"), model.requests.length]).toEqual([false, 2]);
});

test("the model and the thinking level are chosen by a picker or a command", async ({
  home,
  model,
}) => {
  const editor = await startEditor(home, ["--model", "box:first", "--thinking", "low"]);
  const { sessionId, configOptions } = await editor.create();
  const set = (configId, value) =>
    editor.request("session/set_config_option", { sessionId, configId, value });
  const values = (options) => options.map(({ currentValue }) => currentValue);

  expect(values(configOptions)).toEqual(["box:first", "low"]);
  expect(configOptions[0].options).toContainEqual({ value: "box:mock", name: "box:mock" });

  expect(values((await set("model", "box:mock")).configOptions)).toEqual(["box:mock", "low"]);
  await editor.prompt("Hello");
  expect(model.requests[0].model).toBe("mock");

  await editor.prompt("/thinking high");
  const { configOptions: changed } = editor.updates("config_option_update").at(-1);
  expect(values(changed)).toEqual(["box:mock", "high"]);

  await expect(set("thinking", "max")).rejects.toThrow("default, off, low, medium, high");
  await expect(set("mode", "x")).rejects.toThrow('no option "mode"');
});

test("a rollback takes the plan back", async ({ home, model }) => {
  model.queue(calls("update_plan", { plan: [{ step: "Look", status: "pending" }] }));
  const editor = await openEditor(home);

  await editor.prompt("Plan");
  await editor.prompt("/rollback conversation");

  expect(editor.updates("plan").map(({ entries }) => entries.length)).toEqual([1, 0]);
});

test("cancel ends a running command and a queued prompt", async ({ home, model }) => {
  model.queue(calls("execute", { command: "touch started; sleep 600" }));
  const editor = await openEditor(home);

  const first = editor.prompt("Wait");
  await eventually(() => home.has("started"));
  const second = editor.prompt("And this", image);
  await editor.cancel();

  expect([await first, await second]).toEqual(["cancelled", "cancelled"]);
  expect(editor.toolCalls()).toMatchObject([{ status: "failed" }]);
  expect([await editor.prompt("Again"), model.requests.length]).toEqual(["end_turn", 2]);
});

test("a cancel that follows its prompt at once is not lost, in either form", async ({
  home,
  model,
}) => {
  model.respond(() => ({ hang: true }));
  const editor = await openEditor(home);
  const { sessionId } = editor;

  const turn = editor.prompt("Wait");
  await editor.cancel();
  expect(await turn).toBe("cancelled");

  const stop = new AbortController();
  const params = { sessionId, prompt: [{ type: "text", text: "Wait" }] };
  const asked = model.nextRequest();
  const request = editor.request("session/prompt", params, { cancellationSignal: stop.signal });
  await asked;
  stop.abort();
  expect(await request).toEqual({ stopReason: "cancelled" });
});

test("cancel ends a slash command and a shell command", async ({ home, model }) => {
  const editor = await openEditor(home);
  await editor.prompt("Hello");
  await editor.prompt("Again");
  model.respond(() => ({ hang: true }));

  for (const command of ["/recap", "!touch started; sleep 600"]) {
    const asked = model.nextRequest();
    const turn = editor.prompt(command);
    await (command === "/recap" ? asked : eventually(() => home.has("started")));
    await editor.cancel();

    expect(await turn).toBe("cancelled");
  }
});

test("a budget and a cut answer have stop reasons, with a notice", async ({ home, model }) => {
  const capabilities = { session: { notices: {} } };
  const limited = await openEditor(home, ["--max-steps", "1"], { capabilities });
  model.queue(calls("glob", { pattern: "*" }));

  expect(await limited.prompt("Go")).toBe("max_turn_requests");
  expect(limited.updates("notice")).toMatchObject([{ title: expect.stringContaining("budget") }]);

  const cut = await openEditor(home);
  let count = 0;
  model.respond(() => ({ text: `piece ${++count}.`, finish: "length" }));

  expect(await cut.prompt("Go")).toBe("max_tokens");
  expect(cut.text().match(/piece 1\./g)).toHaveLength(1);
  expect(cut.text()).toContain("> The model's answer was cut off");
});

test("a turn whose worker dies goes on, with no server running", async ({ home, model }) => {
  model.queue({ text: "First try", hang: true }, "Second try");
  const editor = await openEditor(home);

  const turn = editor.prompt("Go");
  await editor.shows("First try");
  await Promise.all(home.workerPids().map(killAndWait));

  expect(await turn).toBe("end_turn");
  expect(editor.text()).toMatch(/^First try\n\n> .*worker died.*\n\nSecond try$/);
});
