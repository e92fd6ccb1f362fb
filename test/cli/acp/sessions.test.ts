import { execFileSync } from "node:child_process";
import { mkdirSync } from "node:fs";
import { resolve } from "node:path";
import { expect } from "vitest";
import { eventually } from "../../support/chi.ts";
import { calls, held, test } from "../../support/fixtures.ts";
import { lacksSandbox, startServer } from "../../support/sandbox.ts";
import { commandsOf, PIXEL } from "../session-rig.ts";
import { ASK_BEFORE_TOUCH, choose, laptopOf, openEditor, startEditor } from "./rig.ts";

const image = { type: "image", mimeType: "image/png", data: PIXEL.toString("base64") };
const link = (path: string) => ({ type: "resource_link", name: "x", uri: `file://${path}` });
const show = (home, id) => commandsOf(home).json("sessions", "show", id);

const EVERYTHING = {
  name: "team/all",
  command: process.execPath,
  args: [resolve("node_modules/@modelcontextprotocol/server-everything/dist/index.js")],
  env: [{ name: "FROM_EDITOR", value: "it arrived" }],
};

test("loading replays the conversation before it responds, and resuming does not", async ({
  home,
  model,
}) => {
  const plan = [{ step: "Write", status: "completed" }];
  model.queue(
    { reasoning: "Hmm.", ...calls("write", { path: "a.txt", content: "a\n" }) },
    calls("update_plan", { plan }),
    "Written.",
    { status: 401, body: { error: { message: "Expired" } } },
  );
  const first = await openEditor(home);
  await first.prompt("Write", image);
  await expect(first.prompt("More")).rejects.toThrow("Expired");
  await first.quit();

  const loaded = await startEditor(home, [], { capabilities: { session: { notices: {} } } });
  const { configOptions } = await loaded.load(first.sessionId);

  expect(loaded.text("user_message_chunk")).toBe("WriteMore");
  expect(loaded.updates("user_message_chunk")[1].content.type).toBe("image");
  expect(loaded.text("agent_thought_chunk")).toBe("Hmm.");
  expect(loaded.text()).toMatch(/^Written\.\n\n> .*Expired/);
  expect(loaded.toolCalls()).toEqual(first.toolCalls());
  expect(configOptions[0].currentValue).toBe("box:mock");
  expect((await eventually(() => loaded.updates("plan")[0])).entries).toHaveLength(1);

  const resumed = await startEditor(home);
  await resumed.load(first.sessionId, {}, "session/resume");
  model.queue("Back.");
  await resumed.prompt("Hello again");

  expect([resumed.text(), resumed.toolCalls()]).toEqual(["Back.", []]);
  await loaded.shows("Back.");
  expect(loaded.text("user_message_chunk")).toBe("WriteMoreHello again");
});

test("a session that is loaded twice is followed once", async ({ home, model }) => {
  const editor = await openEditor(home);
  await editor.load(editor.sessionId);
  model.queue("Once.");

  await editor.prompt("Hello");

  expect([editor.text(), editor.text("user_message_chunk")]).toEqual(["Once.", ""]);
});

test("the list has a folder's own conversations, past a page of others", async ({ home, api }) => {
  const below = `${home.dir}/below`;
  mkdirSync(below);
  const editor = await openEditor(home);
  await editor.prompt("Mine");
  await (await openEditor(home, [], { cwd: below })).prompt("Below");
  for (let count = 0; count < 101; count++) await api.create();

  const mine = { sessionId: editor.sessionId, cwd: home.dir, title: "Mine" };
  expect(await editor.request("session/list", { cwd: home.dir })).toEqual({
    sessions: [{ ...mine, updatedAt: expect.any(String) }],
  });
  expect((await editor.request("session/list")).sessions).toMatchObject([{ cwd: below }, mine]);
  await expect(editor.request("session/list", { cursor: "x" })).rejects.toMatchObject({
    code: -32602,
  });
});

test("a remote turn outlives the editor, which finds it running and then waiting", async ({
  home,
  server,
  model,
}) => {
  home.configure(ASK_BEFORE_TOUCH);
  const reply = { ...held("Thinking it over"), ...calls("execute", { command: "touch made" }) };
  model.queue(reply, "Made.");
  const laptop = laptopOf(server);
  const flags = ["--remote", "box", "--dir", home.dir];

  const first = await openEditor(laptop, flags);
  const { sessionId } = first;
  const lost = expect(first.prompt("Make it")).rejects.toThrow();
  await first.shows("Thinking it over");
  expect((await first.quit()).code).toBe(0);
  await lost;

  const second = await startEditor(laptop, flags);
  const { sessions } = await second.request("session/list", { cwd: laptop.dir });
  expect(sessions).toMatchObject([{ sessionId, cwd: laptop.dir }]);
  await second.load(sessionId);
  await second.shows("Thinking it over");
  reply.finish();
  await second.nextQuestion();
  expect(second.text()).toBe("Thinking it over");
  second.child.kill("SIGKILL");

  const third = await startEditor(laptop, flags);
  await third.load(sessionId);
  const asked = await third.nextQuestion();
  expect(asked.toolCall.toolCallId).toBe(third.toolCalls()[0].toolCallId);
  asked.respond(choose("0"));
  await third.shows("Made.");
  expect([home.has("made"), laptop.has("made")]).toEqual([true, false]);
});

test("a local turn outlives a killed editor, and the next one can cancel it", async ({
  home,
  model,
}) => {
  model.queue({ text: "Busy", hang: true });
  const first = await openEditor(home);
  const { sessionId } = first;
  const lost = expect(first.prompt("Go")).rejects.toThrow();
  await first.shows("Busy");
  first.child.kill("SIGKILL");
  await lost;

  const editor = await startEditor(home);
  await editor.load(sessionId);
  await editor.shows("Busy");
  await editor.cancel();

  await eventually(async () => (await show(home, sessionId)).last_turn?.status === "canceled");
  expect(await editor.prompt("Next")).toBe("end_turn");
});

test("a prompt outlasts a restart of the remote's server", async ({ home, server, model }) => {
  const reply = held("Slow");
  model.queue(reply);
  const flags = ["--remote", "box", "--dir", home.dir];
  const editor = await openEditor(laptopOf(server), flags, {
    capabilities: { session: { notices: {} } },
  });

  const turn = editor.prompt("Go");
  await editor.shows("Slow");
  await server.stop("SIGKILL");
  await eventually(() => editor.updates("notice").length > 0);
  await home.serve([], server.port);
  await eventually(() => editor.updates("notice").length > 1);
  reply.finish();

  expect([await turn, editor.text()]).toEqual(["end_turn", "Slow"]);
});

test("--map matches folders both ways, and a file outside them is attached", async ({
  home,
  server,
  model,
}) => {
  const laptop = laptopOf(server);
  const outside = laptop.write("../notes.txt", "only on the laptop");
  home.write("app/a.txt", "a\n");
  model.queue(calls("read", { path: `${home.dir}/app/a.txt` }));
  const maps = [
    "--map",
    `${laptop.root}/code=/elsewhere`,
    "--map",
    `${laptop.root}/code/work/=${home.dir}`,
  ];
  const cwd = `${laptop.root}/code/work/app`;
  const editor = await openEditor(laptop, ["--remote", "box", ...maps], { cwd });

  await editor.prompt("Read", link(`${cwd}/a.txt`), link(outside));

  const sent = model.requests[0].messages.at(-1).content;
  expect(sent).toContain("Read ./a.txt notes.txt");
  expect(home.read(sent.match(/is at (\S+) to read/)[1])).toBe("only on the laptop");
  expect(editor.toolCalls()).toMatchObject([{ locations: [{ path: `${cwd}/a.txt` }] }]);
  expect((await editor.request("session/list")).sessions).toMatchObject([{ cwd }]);
  await expect(editor.prompt(link(`${laptop.root}/gone`))).rejects.toThrow("gone");
});

test("with --worktree the editor is shown the files that changed", async ({ home, model }) => {
  const identity = ["-c", "user.name=t", "-c", "user.email=t@example.com"];
  const git = (...args) =>
    execFileSync("git", [...identity, ...args], { cwd: home.dir, env: home.env });
  git("init", "-q");
  git("commit", "-q", "--allow-empty", "-m", "Start");
  model.queue(calls("write", { path: "a.txt", content: "a\n" }));
  const editor = await openEditor(home, ["--worktree"]);

  await editor.prompt("Write", link(`${home.dir}/a.txt`));

  const { dir } = await show(home, editor.sessionId);
  expect(model.requests[0].messages.at(-1).content).toContain("Write ./a.txt");
  expect(editor.toolCalls()[0].content).toMatchObject([{ path: `${dir}/a.txt` }]);
  expect([home.has(`${dir}/a.txt`), home.has("a.txt")]).toEqual([true, false]);
  expect((await editor.request("session/list", { cwd: home.dir })).sessions).toHaveLength(1);
});

test.skipIf(lacksSandbox)(
  "--sandbox confines the session, and a file outside it is attached",
  async ({ home, model }) => {
    const outside = home.write("../notes.txt", "private");
    model.queue(calls("read", { path: outside }));
    const editor = await openEditor(home, ["--sandbox", "workspace"]);

    await editor.prompt("Read", link(outside));

    expect(model.requests[0].messages.at(-1).content).toContain('The attached file "notes.txt"');
    expect(editor.toolCalls()).toMatchObject([{ status: "failed" }]);
  },
);

test.skipIf(lacksSandbox)(
  "a confined token can create, change, list and load",
  async ({ home, server, model }) => {
    const limits = ["--scope", "send", "--confined", "--dir", home.dir];
    const token = (await home.run(["token", "create", "ci", ...limits])).stdout.trim();
    const flags = ["--remote", "box", "--dir", home.dir];
    const editor = await startEditor(laptopOf({ url: server.url, token }), flags);
    const { sessionId } = await editor.create({ mcpServers: [EVERYTHING] });
    model.queue("Seen.");

    await editor.request("session/set_config_option", {
      sessionId,
      configId: "thinking",
      value: "low",
    });
    expect(await editor.prompt("Look", image)).toBe("end_turn");
    await editor.load(sessionId);

    expect(editor.text()).toMatch(/left out: team\/all.*Seen\.Seen\.$/s);
    expect((await editor.request("session/list")).sessions).toMatchObject([{ sessionId }]);
  },
);

test("the model uses the editor's MCP server", async ({ home, model }) => {
  home.configure({ guardrails: { enabled: false } });
  model.queue(calls("call_tool", { tool: "team-all/get-env" }));
  const editor = await startEditor(home);
  const { sessionId } = await editor.create({ mcpServers: [EVERYTHING] });

  await editor.prompt("Use it");
  expect(editor.toolCalls()[0].rawOutput.text).toContain("it arrived");

  await editor.load(sessionId, { mcpServers: [EVERYTHING, { ...EVERYTHING, name: "later" }] });
  await editor.shows("left out: later.");

  const without = await startEditor(home, ["--no-editor-mcp"]);
  await without.create({ mcpServers: [EVERYTHING] });
  expect((await show(home, without.sessionId)).mcp_servers).toBeUndefined();
});

test("an HTTP server of the editor's gets its headers", async ({ home, model }) => {
  const keys = [];
  const { port } = await startServer(({ headers }, response) => {
    keys.push(headers["x-key"]);
    response.writeHead(404).end();
  });
  const headers = [{ name: "X-Key", value: "k1" }];
  const ide = { type: "http", name: "ide", url: `http://127.0.0.1:${port}/mcp`, headers };
  model.queue(calls("call_tool", { tool: "ide/any" }));
  const editor = await startEditor(home);

  await editor.create({ mcpServers: [ide] });
  await editor.prompt("Use it");

  expect(keys).toContain("k1");
});

test("servers that a remote may not or cannot use are left out, with a warning", async ({
  home,
  server,
}) => {
  const created = await home.run(["token", "create", "ci", "--scope", "send"]);
  const env = { CHI_TOKEN: created.stdout.trim() };
  const editor = await startEditor(laptopOf(server), ["--remote", server.url], {
    env,
    cwd: home.dir,
  });
  const ide = { type: "http", name: "ide", url: `${server.url}/mcp`, headers: [] };

  await editor.create({ mcpServers: [ide, EVERYTHING] });

  await editor.shows("left out: ide. A remote cannot reach");
  await editor.shows("left out: team/all.");
  expect(editor.text()).toContain("approve");
  expect(await editor.prompt("Hello")).toBe("end_turn");
});

test("errors reach the editor with their cause", async ({ home, server }) => {
  const editor = await startEditor(home);
  await expect(editor.create({ cwd: "project" })).rejects.toThrow("absolute path");
  await expect(editor.create({ cwd: `${home.dir}/gone` })).rejects.toThrow(`${home.dir}/gone`);
  await expect(editor.create({ additionalDirectories: ["/a"] })).rejects.toThrow("one folder");
  await expect(editor.load("ffffffff")).rejects.toMatchObject({ code: -32002 });
  await expect(editor.prompt("Hello")).rejects.toThrow("Load it first");

  const laptop = laptopOf({ url: server.url, token: "wrong" });
  const create = async (...flags) => (await startEditor(laptop, flags)).create();
  await expect(create("--remote", "nowhere")).rejects.toThrow("nowhere");
  await expect(create("--remote", "box")).rejects.toThrow("refused the token");
  await expect(create("--remote", "box", "--dir", "app")).rejects.toThrow("absolute path");

  const far = await startEditor(laptopOf(server), ["--remote", "box"]);
  await expect(far.create({ cwd: `${home.dir}/gone` })).rejects.toThrow("--map");
});

test("a prompt ends when its session is deleted", async ({ home, model }) => {
  model.queue({ text: "Busy", hang: true });
  const editor = await openEditor(home);
  const ended = editor.prompt("Go").catch(({ code }) => code);
  await editor.shows("Busy");

  await home.run(["sessions", "delete", editor.sessionId, "--force"]);

  // The turn is stopped first, and the editor may or may not hear of that in time.
  expect(["cancelled", -32002]).toContain(await ended);
  await expect(editor.prompt("Again")).rejects.toMatchObject({ code: -32002 });
});

test("a mistake in the flags or on stdin puts nothing but the protocol on stdout", async ({
  home,
}) => {
  for (const flags of [
    ["--map", "/a=/b"],
    ["--remote", "box", "--map", "a=b"],
  ]) {
    const refusal = { code: 2, stdout: "", stderr: expect.stringContaining("--map") };
    expect(await home.run(["acp", ...flags])).toMatchObject(refusal);
  }

  const initialize = {
    jsonrpc: "2.0",
    id: 1,
    method: "initialize",
    params: { protocolVersion: 7 },
  };
  const input = `\uFEFFhello\r\n\r\n${JSON.stringify(initialize)}\r\n`;
  const { code, stdout } = await home.run(["acp"], { input });

  const messages = stdout
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  expect(messages).toMatchObject([{ error: { code: -32700 } }, { result: { protocolVersion: 1 } }]);
  expect(code).toBe(0);
});
