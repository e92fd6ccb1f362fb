import { randomUUID } from "node:crypto";
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import sharp from "sharp";
import { expect } from "vitest";
import { calls, test } from "../support/fixtures.ts";
import { contentsOf } from "../support/folders.ts";

const picture = () =>
  sharp({ create: { width: 8, height: 6, channels: 3, background: "red" } })
    .png()
    .toBuffer();
const messagesOf = async (api, id) => (await api.get(`/v1/sessions/${id}/messages`)).items;
const importAll = (home, ...flags) => home.run(["sessions", "import", "--gem", ...flags]);

const call = (name, key, value) =>
  `<tool_call>\n<function=${name}>\n<parameter=${key}>\n${value}\n</parameter>\n</function>\n</tool_call>`;
const user = (content, more = {}) => ({ role: "user", content, ...more });
const reply = (content, more = {}) => ({ role: "model", content, ...more });
const turnNote = (text) => ({
  role: "system",
  kind: "turn_note",
  content: `[SYSTEM: the previous turn ${text}]`,
});
const ran = (name, input, output) => [
  reply("", { tool_calls: [{ id: "c", name, arguments: input }] }),
  { role: "tool_response", content: `[${name}]\n${output}`, tool_call_id: "c" },
];

function gemSession(home, fields) {
  const session = {
    metadata_version: 3,
    id: randomUUID(),
    mode: "assist",
    model_name: "box:mock",
    working_directory: home.dir,
    created_at: "2026-03-01T10:00:00.000+02:00",
    updated_at: "2026-03-02T10:00:00.000+02:00",
    status: "running",
    parent_id: null,
    ...fields,
  };
  const path = join(home.root, ".local/state/samagotchi/sessions", session.id);
  home.write(`${path}.json`, `${JSON.stringify(session, null, 2)}\n`);
  return { id: session.id, path };
}

test("the gem's sessions come in with their calls, notes and images, and its files stay as they are", async ({
  api,
  home,
  model,
}) => {
  const images = [
    { file: "images/0123456789abcdef.png", name: "shot.png" },
    { file: "images/ffffffffffffffff.png", name: "gone.png" },
  ];
  const chat = gemSession(home, {
    thinking: "low",
    messages: [
      { role: "system", content: "You are the gem." },
      {
        role: "system",
        kind: "note",
        source: "ci",
        content: "[CONTEXT NOTE from ci, 10:00]\nGreen.\n[END NOTE]",
      },
      { role: "user", content: "Look", images },
      {
        role: "model",
        content: "",
        thinking: "Hm.",
        tool_calls: [{ id: "c1", name: "read", arguments: { path: "a" } }],
      },
      { role: "tool_response", content: "[read]\nA", tool_call_id: "c1" },
      { role: "user", kind: "input", content: "Quickly" },
      { role: "model", content: "It is A." },
      { role: "user", content: "Now b" },
      {
        role: "model",
        content: "",
        tool_calls: [{ id: "c1", name: "read", arguments: '{"path":"b"}' }],
      },
    ],
  });
  home.write(join(chat.path, images[0].file), await picture());
  const native = gemSession(home, {
    messages: [
      { role: "user", content: [{ type: "text", text: "List" }] },
      {
        role: "model",
        content: `<think>Two.</think>${call("execute", "command", "ls")}${call("read", "path", "a")}`,
      },
      { role: "tool_response", content: "[execute]\na\n\n---\n\nb\n\n---\n\n[read]\nA" },
      { role: "model", content: "Listed." },
    ],
  });
  home.write(join(native.path, "archived"), '{"archived_at":"2026-03-03T10:00:00Z"}');
  const lost = gemSession(home, { working_directory: join(home.root, "worktree") });
  const gemFiles = () => contentsOf(join(home.root, ".local/state/samagotchi"), { times: true });
  const before = gemFiles();

  const first = await home.run(["sessions", "import", "--gem"]);
  expect(first.stdout.trim().split("\n").sort()).toEqual([chat.id, native.id].sort());
  expect(first).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(`${lost.id}.json: The folder .* --dir`),
  });
  expect(first.stderr).toContain("1 of its images");
  mkdirSync(join(home.root, "worktree"));
  expect(await home.run(["sessions", "import", "--gem"])).toMatchObject({
    code: 0,
    stdout: `${lost.id}\n`,
  });
  expect(gemFiles()).toEqual(before);

  expect(await api.session(chat.id)).toMatchObject({
    status: "idle",
    thinking: "low",
    updated_at: "2026-03-02T08:00:00.000Z",
  });
  expect(await messagesOf(api, chat.id)).toMatchObject([
    { kind: "note", source: "ci", text: "Green." },
    { text: "Look\n[image gone.png was not imported]", images: [{ name: "shot.png", width: 8 }] },
    { reasoning: "Hm.", tool_calls: [{ name: "read", arguments: { path: "a" } }] },
    { role: "tool", text: "[read]\nA" },
    { kind: "steer", text: "Quickly" },
    { text: "It is A." },
    { text: "Now b" },
    { tool_calls: [{ arguments: { path: "b" } }] },
    { role: "tool", tool_status: "unknown" },
  ]);
  expect(await api.session(native.id)).toMatchObject({
    archived: true,
    last_turn: { status: "answered" },
  });
  expect(await messagesOf(api, native.id)).toMatchObject([
    { text: "List" },
    {
      text: "",
      reasoning: "Two.",
      tool_calls: [{ arguments: { command: "ls" } }, { name: "read" }],
    },
    { tool_name: "execute", text: "[execute]\na\n\n---\n\nb" },
    { tool_name: "read", text: "[read]\nA" },
    { text: "Listed." },
  ]);

  expect(model.requests).toEqual([]);
  expect(await api.ask(chat.id, "Go on")).toMatchObject({ status: "answered" });
  const sent = model.requests[0].messages;
  const asked = sent.flatMap((message) => message.tool_calls ?? []).map(({ id }) => id);
  expect(sent.flatMap((message) => message.tool_call_id ?? [])).toEqual([...new Set(asked)]);
  expect(JSON.stringify(sent)).not.toContain("You are the gem");
});

test("a session keeps its settings, and a warning names those that chi has no place for", async ({
  api,
  home,
  model,
}) => {
  home.configure({ model_aliases: { quick: "box:mock" } });
  home.write(
    "team/manifest.yml",
    "name: team\nversion: 1.0.0\nplugin: {file: plugin.mjs}\nsession_settings: [limit]\n",
  );
  home.write("team/plugin.mjs", "export default function () {}\n");
  expect((await home.run(["bundle", "install", join(home.dir, "team")])).code).toBe(0);
  const { id, path } = gemSession(home, {
    model_typed: "quick",
    parent_answers: "hard",
    toolkit: { name: "lean", add: ["web_fetch"], remove: ["write"] },
    llm_context: { strategy: ["stale", "forget"], apply: "turn_end", budget_tokens: 64000 },
    config_settings: { "recap.enabled": false },
    bundle_settings: { team: { limit: 2 }, "cost-cap": { cap: 3 } },
    appended_prompt_files: ["/notes/rules.md"],
  });
  home.write(join(path, "recap.json"), '{"text":"Half done.","title":"Flaky test hunt"}');

  expect((await importAll(home)).stderr).toContain(
    "It comes without the setting cost-cap.cap, the appended prompt /notes/rules.md.",
  );
  const session = await api.session(id);
  expect(session).toMatchObject({
    title: "Flaky test hunt",
    recap: "Half done.",
    parent_answers: "hard",
    llm_context: "forget",
    llm_context_apply: "turn_end",
    llm_context_budget_tokens: 64000,
  });
  expect(session.settings).toEqual({ "recap.enabled": false, "team.limit": 2 });
  expect((await api.log(id))[0].setup.model_alias).toBe("quick");
  await api.ask(id, "Go on");
  const offered = model.requests[0].tools.map((tool) => tool.function.name);
  expect(["web_fetch", "write", "grep"].filter((name) => offered.includes(name))).toEqual([
    "web_fetch",
  ]);
});

test("an apply rule and a budget that chi does not take are named", async ({ api, home }) => {
  const { id } = gemSession(home, { llm_context: { apply: "never", budget_tokens: 12 } });

  expect((await importAll(home)).stderr).toContain(
    "It comes without its llm_context budget of 12 tokens, its llm_context apply rule never.",
  );
  const session = await api.session(id);
  expect([session.llm_context_apply, session.llm_context_budget_tokens]).toEqual([
    undefined,
    undefined,
  ]);
});

test("a toolkit that chi lacks keeps its limits if it is the gem's own, and is named if not", async ({
  api,
  home,
  model,
}) => {
  home.configure({ toolkit: { default: "lean" } });
  const review = gemSession(home, { toolkit: { name: "review", add: [], remove: [] } });
  const unknown = gemSession(home, {
    title: "Mine",
    toolkit: { name: "web", add: [], remove: ["edit"] },
  });
  const older = gemSession(home, {});
  expect((await importAll(home)).stderr.trim().split("\n")).toEqual([
    expect.stringContaining("toolkit web (it has lean"),
  ]);
  expect(await api.session(unknown.id)).toMatchObject({
    title: "Mine",
    toolkit: "lean",
    no_tools: ["edit"],
  });
  expect(await api.session(older.id)).toMatchObject({ toolkit: "full" });
  await api.ask(review.id, "Look");
  expect(model.requests[0].tools.map((tool) => tool.function.name).sort()).toEqual([
    "memory_read",
    "read",
  ]);
});

test("pins hold what they held, also in another folder", async ({ api, home }) => {
  const pins = { file: "/old/app/a.md", memory: "style", url: "https://example.com/gone" };
  const { id } = gemSession(home, {
    working_directory: "/old/app",
    messages: [
      user("Read"),
      ...ran("read", { path: "a.md" }, "1\n2"),
      ...ran("read", { path: "a.md", start_line: 2 }, "2"),
      ...ran("read", { path: "b.md" }, "B"),
      ...ran("memory_read", { name: "tone, style" }, "Terse."),
      reply("Read."),
    ],
    working_set_pins: Object.entries(pins).map(([kind, key]) => ({ kind, key })),
  });
  expect((await importAll(home, "--dir", home.dir)).stderr).toContain(`the pin of ${pins.url}`);
  const rows = (await api.command(id, "/working-set")).text.split("\n");
  expect(rows.filter((row) => row.endsWith("(pinned)")).map((row) => row.slice(0, 2))).toEqual([
    "t1",
    "t2",
    "t4",
  ]);
});

test("a read of a file's part does not make the whole one stale", async ({ api, home, model }) => {
  home.configure({ llm_context: { strategy: "stale", apply: "next_request", protect_steps: 0 } });
  const whole = (word) => `${word}\n`.repeat(500);
  const { id } = gemSession(home, {
    messages: [
      user("Read"),
      ...ran("read", { path: "a.md" }, whole("older")),
      ...ran("read", { path: "a.md" }, whole("newer")),
      ...ran("read", { path: "a.md", start_line: 2, end_line: 2 }, "x"),
      ...ran("read", { path: "a.md" }, "x\n[cut: 1 of 9 chars; read it in parts]"),
      reply("Read."),
    ],
  });
  await importAll(home);
  model.queue(calls("execute", { command: "true" }), "Done.");
  await api.ask(id, "Go on");
  const sent = JSON.stringify(model.requests.at(-1).messages);
  expect(["older\\nolder", "newer\\nnewer"].map((text) => sent.includes(text))).toEqual([
    false,
    true,
  ]);
});

test("each turn has its own start and ending, and a delegate's report is not the user's", async ({
  api,
  home,
}) => {
  const { id } = gemSession(home, {
    messages: [
      user("One"),
      reply("Delegated."),
      user("Found it", { kind: "input", source: "delegate_report", turn_start: true }),
      reply("It found it."),
      user("More", { kind: "input" }),
      reply("And more."),
      {
        role: "system",
        kind: "note",
        source: "task",
        content: "[CONTEXT NOTE from task]\nBuilt\n[END NOTE]",
      },
      reply("The build is done."),
      turnNote("failed before any answer: 500. The message went back to the user."),
      user("!(ls)\na.md"),
      user("Two"),
      ...ran("execute", { command: "make" }, "Error: stopped"),
      turnNote("was cancelled (user) after 3s; no answer had been shown."),
      user("Three"),
      turnNote("failed before any answer: 500."),
      user("Four"),
      ...ran("execute", { command: "make" }, "ok"),
      turnNote("ran out of steps before it answered."),
    ],
  });
  await importAll(home);
  const { items: turns } = await api.get(`/v1/sessions/${id}/turns`);
  expect(turns.map(({ prompt, status }) => `${prompt} ${status}`)).toEqual([
    "One answered",
    "Found it answered",
    "Built answered",
    "!ls command",
    "Two canceled",
    "Three failed",
    "Four limit",
  ]);
  const messages = await messagesOf(api, id);
  expect(messages[2]).toMatchObject({ kind: "report", text: "Found it" });
  expect(messages.flatMap(({ tool_status }) => tool_status ?? [])).toEqual(["error", "ok"]);
  const again = await api.ok(
    "POST",
    "/v1/import?new_id=true",
    await api.get(`/v1/sessions/${id}/export`),
  );
  expect(await messagesOf(api, again.session.id)).toEqual(messages);
});

test("results find their calls under other names, without ids, and with their own images", async ({
  api,
  home,
}) => {
  const image = { file: "images/0123456789abcdef.png", name: "shot.png" };
  const joined = (results, more = {}) => ({
    role: "tool_response",
    content: results.join("\n\n---\n\n"),
    ...more,
  });
  const read = (path) => ({ id: "", name: "read", arguments: { path } });
  const { id, path } = gemSession(home, {
    messages: [
      user("Go"),
      reply(
        call("bash", "command", "ls") +
          call("read", "path", "shot.png") +
          call("execute", "command", "sl"),
      ),
      joined(["[execute]\na", "[read]\nAn image", "ran as: execute ls\n[execute]\nb"], {
        images: [image],
        image_counts: [0, 1, 0],
      }),
      reply('<|tool_call>call:read{path:<|"|>a.md<|"|>}<tool_call|>'),
      joined(["[read]\nA", "[note] B"]),
      reply("", { tool_calls: [read("c"), read("d")] }),
      joined(["[read]\nC", "[read] too"], { tool_call_id: "" }),
      joined(["[read]\nD"], { tool_call_id: "" }),
    ],
  });
  home.write(join(path, image.file), await picture());
  await importAll(home);
  const results = (await messagesOf(api, id)).slice(1).filter(({ role }) => role !== "assistant");
  expect(
    results.map(({ tool_name, text, images = [] }) => [tool_name, text, images.length]),
  ).toEqual([
    ["bash", "[execute]\na", 0],
    ["read", "[read]\nAn image", 1],
    ["execute", "ran as: execute ls\n[execute]\nb", 0],
    ["read", "[read]\nA\n\n---\n\n[note] B", 0],
    ["read", "[read]\nC\n\n---\n\n[read] too", 0],
    ["read", "[read]\nD", 0],
  ]);
});

test("a chain stays one chain, a moved delegate has its new parent, and a fork is no delegate", async ({
  api,
  home,
}) => {
  const first = gemSession(home, {});
  const second = gemSession(home, { messages: [user("x".repeat(40_000))], continues: first.id });
  const child = gemSession(home, { parent_id: first.id, delegate: true });
  const fork = gemSession(home, { parent_id: first.id, delegate: false });
  home.write(join(first.path, "archived"), '{"archived_at":"2026-03-03T10:00:00Z"}');
  home.write(join(first.path, "recap.json"), '{"text":');
  home.write(join(child.path, "parent.json"), JSON.stringify({ parent_id: second.id }));
  expect(await importAll(home)).toMatchObject({ code: 0, stderr: "" });

  expect(await api.session(child.id)).toMatchObject({ parent_id: second.id });
  expect(await api.session(fork.id)).toMatchObject({ parent_id: null, forked_from: first.id });
  const third = await api.ok("POST", "/v1/sessions", { continues: `last:${first.id}` });
  expect(third.session.continues).toBe(second.id);
});
