import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import { join } from "node:path";
import { StreamableHTTPServerTransport } from "@modelcontextprotocol/sdk/server/streamableHttp.js";
import { createServer as createEverything } from "@modelcontextprotocol/server-everything/dist/server/index.js";
import sharp from "sharp";
import { expect } from "vitest";
import { eventually, isAlive, killAndWait } from "../../support/chi.ts";
import { calls, test } from "../../support/fixtures.ts";
import { extendsRequest } from "../../support/wire-checks.ts";
import { notices, results, savePlugin, toolNames } from "../plugins/rig.ts";
import { node, official, unruly, use } from "./rig.ts";

const pids = (home) => (home.has("pids") ? home.read("pids").trim().split("\n").map(Number) : []);

test("the official servers' tools are found and called over stdio, under guardrails, on one prefix", async ({
  api,
  home,
  model,
}) => {
  home.configure({
    mcpServers: {
      all: {
        ...node(official("everything")),
        env: { MINE: `\${LANG}/\${UNSET:-none}` },
        tools: ["get-*"],
      },
    },
    bundles: {
      mcp: {
        servers: {
          fs: { command: [process.execPath, official("filesystem"), "."], description: "Files" },
        },
      },
    },
    guardrails: { rules: [{ id: "no-writes", tool: "mcp_fs_write_*", verdict: "deny" }] },
  });
  const path = home.write("a.txt", "from the file");
  model.queue(
    calls("find_tools", { query: "sum of numbers" }),
    use("all/get-sum", { a: 2, b: 3 }),
    use("all/get-sum", { a: "two" }),
    use("all/get-tiny-image"),
    use("all/get-env"),
    use("all/echo", { message: "left out by tools" }),
    use("fs/read_text_file", { path }),
    use("fs/write_file", { path, content: "changed" }),
  );
  const id = await api.create();
  await api.ask(id, "go");

  expect(await results(api, id)).toMatchObject([
    { text: expect.stringMatching(/^all\/get-sum: .*\nargs: .*"required":\["a","b"\]/) },
    { tool_status: "ok", text: "The sum of 2 and 3 is 5." },
    { tool_status: "error" },
    { images: [{ mime: "image/png" }] },
    { text: expect.stringContaining('"MINE": "C.UTF-8/none"') },
    { tool_status: "error", text: expect.stringContaining("no tool named all/echo") },
    { text: "from the file" },
    { tool_status: "denied", text: expect.stringContaining("no-writes") },
  ]);
  expect(home.read("a.txt")).toBe("from the file");
  expect(JSON.stringify(model.requests[4])).toContain("data:image/png;base64");
  expect(model.requests[0].messages[0].content).toContain("- fs: Files");
  expect(toolNames(model.requests.at(-1)).join()).not.toContain("mcp_");
  expect(
    model.requests.slice(1).every((next, index) => extendsRequest(model.requests[index], next)),
  ).toBe(true);
});

test("a server does not inherit the hosts' keys", async ({ home, model }) => {
  home.configure({
    hosts: { box: { url: model.url, api: "openai", api_key_env: "BOX_KEY" } },
    mcpServers: { all: node(official("everything")) },
  });
  model.queue(use("all/get-env"));
  await home.run(["send", "--new", "-m", "go", "--wait"], {
    env: { BOX_KEY: "hush hush", PLAIN: "seen" },
  });
  expect(model.requests[1].messages.at(-1).content).toContain('"PLAIN": "seen"');
  expect(model.requests[1].messages.at(-1).content).not.toContain("hush hush");
});

test("over streamable HTTP, headers are sent and a forgotten session is renewed", async ({
  api,
  home,
  model,
}) => {
  const sessions = new Map();
  const http = createServer(async (request, response) => {
    if (request.headers.authorization !== "Bearer open") return response.writeHead(401).end();
    const known = request.headers["mcp-session-id"];
    if (known)
      return sessions.get(known)?.handleRequest(request, response) ?? response.writeHead(404).end();
    const transport = new StreamableHTTPServerTransport({
      sessionIdGenerator: randomUUID,
      onsessioninitialized: (id) => void sessions.set(id, transport),
      onsessionclosed: (id) => void sessions.delete(id),
    });
    await createEverything().server.connect(transport);
    return transport.handleRequest(request, response);
  }).listen(0, "127.0.0.1");
  http.keepAliveTimeout = 120_000;
  await once(http, "listening");
  try {
    const url = `http://127.0.0.1:${http.address().port}/mcp`;
    home.configure({
      mcpServers: {
        web: { type: "http", url, headers: { Authorization: "Bearer open" } },
        shut: { url },
      },
    });
    const id = await api.create();
    model.queue(use("web/echo", { message: "one" }), "Said.", use("web/echo", { message: "two" }));
    await api.ask(id, "go");
    sessions.clear();
    await api.ask(id, "go");
    expect(await results(api, id)).toMatchObject([{ text: "Echo: one" }, { text: "Echo: two" }]);
    expect(await notices(api, id)).toContainEqual(
      expect.stringMatching(/shut did not start.*401.*headers/),
    );
    expect(sessions.size).toBe(1);
    await api.ok("POST", `/v1/sessions/${id}/stop`);
    expect(sessions.size).toBe(0);
  } finally {
    http.close().closeAllConnections();
  }
});

test("a server starts only when needed, a cached list spares it, and a stop ends its children", async ({
  api,
  home,
  model,
}) => {
  home.configure({ mcpServers: { odd: { ...unruly(), attach_image_paths: true } } });
  const [first, second] = [await api.create(), await api.create()];
  await api.ask(first, "no tools needed");
  expect(pids(home)).toEqual([]);
  model.queue(calls("find_tools"));
  await api.ask(first, "search");
  await api.ok("POST", `/v1/sessions/${first}/stop`);
  expect(pids(home).map(isAlive)).toEqual([false, false]);

  model.queue(calls("find_tools"));
  await api.ask(second, "search");
  expect(await results(api, second)).toMatchObject([{ text: expect.stringContaining("odd/ping") }]);
  expect(pids(home)).toHaveLength(2);
  home.write(
    "shot.png",
    await sharp({ create: { width: 4, height: 3, channels: 3, background: "red" } })
      .png()
      .toBuffer(),
  );
  model.queue(calls("mcp_odd_shot"));
  await api.ask(second, "call");
  expect((await results(api, second))[1].images).toMatchObject([{ name: "shot.png", width: 4 }]);
});

test("kill -9 of the worker leaves nothing of a server that ignores TERM, though nothing wakes", async ({
  home,
}) => {
  home.configure({ mcpServers: { odd: { ...unruly("--stubborn"), start: "eager" } } });
  await home.run(["send", "--new", "-m", "hello", "--wait"]);
  await eventually(() => pids(home).length === 2);
  expect(pids(home).map(isAlive)).toEqual([true, true]);
  await Promise.all(home.workerPids().map(killAndWait));
  await eventually(() => !pids(home).some(isAlive));
});

test("a timeout and a cancelled turn both cancel the call at the server, which stays in use", async ({
  api,
  home,
  model,
}) => {
  home.configure({ mcpServers: { quick: { ...unruly(), timeout: 0.2 }, slow: unruly() } });
  const heard = (text) => eventually(() => home.has("calls") && home.read("calls") === text);
  const id = await api.create();
  model.queue(use("quick/hang"), "Too slow.", use("slow/hang"), use("slow/ping"));
  await api.ask(id, "go");
  await heard("hang\ncanceled\n");
  const { turn_id } = await api.send(id, "go");
  await heard("hang\ncanceled\nhang\n");
  await api.ok("POST", `/v1/sessions/${id}/turns/${turn_id}/cancel`);
  await heard("hang\ncanceled\nhang\ncanceled\n");
  await api.ask(id, "go");
  expect(await results(api, id)).toMatchObject([
    { tool_status: "error", text: expect.stringContaining("within 0.2 s") },
    { tool_status: "canceled" },
    { text: "pong" },
  ]);
  expect(pids(home)).toHaveLength(4);
});

test("a server that dies is restarted three times, and no more", async ({ api, home, model }) => {
  home.configure({ mcpServers: { odd: unruly() } });
  model.queue(...["die", "ping", "die", "die", "die", "ping"].map((tool) => use(`odd/${tool}`)));
  const id = await api.create();
  await api.ask(id, "go");
  const texts = (await results(api, id)).map(({ text }) => text);
  expect(texts[0]).toContain("It exited with code 3: out of luck");
  expect(texts[1]).toBe("pong");
  expect(texts[5]).toContain("was restarted 3 times");
  expect(pids(home).map(isAlive)).toEqual(Array(8).fill(false));
});

test("each mistake in a server's entry names its line, and a server that cannot start says why", async ({
  api,
  home,
  model,
}) => {
  const file = join(home.configDir, "config.yml");
  const servers = `mcpServers:
  a: {comand: x}
  b: {command: python, args: [--version, 3.10]}
  c: {command: x, env: {KEY: "\${UNSET}"}}
  d: {command: npx -y server}
  e: {url: "ftp://x"}
  off: {disabled: true}
  missing: {command: no-such-program}
  mute: {command: sleep, args: [300], startup_timeout: "0.2"}
`;
  home.write(file, servers + home.read(file));
  model.queue(calls("find_tools"));
  const id = await api.create();
  await api.ask(id, "go");
  expect((await notices(api, id)).map((text) => text.replace(file, ""))).toEqual([
    ":2: mcpServers.a.comand is not a known key. Did you mean command?",
    ":3: mcpServers.b.args[1] must be text (put it in quotes).",
    ":4: mcpServers.c.env.KEY uses the variable UNSET, which is not set where chi runs.",
    ":5: mcpServers.d.command must be a program alone. List the rest in args.",
    ":6: mcpServers.e.url must be an http or https URL.",
    expect.stringMatching(/missing did not start. It exited with code 127: .*no-such-program/),
    "The MCP server mute did not start. It did not finish within 0.2 s.",
  ]);
  expect((await results(api, id))[0].text).toContain("missing did not start");
});

test.for([false, true])(
  "/mcp checks each server, and is listed only with some (plugins: %s)",
  async (plugins, { api, home }) => {
    if (plugins)
      savePlugin(home, "hi", 'chi.command({ name: "hi", summary: "Greet", run: () => "Hi" });');
    expect((await api.command(await api.create(), "/help")).text).not.toContain("/mcp");
    home.configure({
      mcpServers: {
        good: { ...unruly(), tools: ["ping", "shot"] },
        bad: node("-e", "console.error('no key'); process.exit(3)"),
        typo: { comand: "x" },
      },
    });
    const id = await api.create();
    expect((await api.command(id, "/mcp")).text).toMatch(
      /^good: running, 2 tools\nping, shot\n\nbad: failed\n.*no key.*\n\n.*config\.yml:\d+.*comand/s,
    );
    const { items } = await api.get(`/v1/sessions/${id}/commands`);
    const added = items.map(({ name }) => name).filter((name) => ["hi", "mcp"].includes(name));
    expect(added).toEqual(plugins ? ["hi", "mcp"] : ["mcp"]);
    expect((await api.command(id, "/help")).text).toContain("/mcp");
  },
);
