// Servers and entries as they are found in use, rather than as the protocol describes them.
import { setTimeout as sleep } from "node:timers/promises";
import { expect } from "vitest";
import { ConfigEntry } from "../../../api/features/extensions/config-entry.ts";
import { mendArguments } from "../../../api/features/mcp/mend-arguments.ts";
import { parseServer } from "../../../api/features/mcp/server-config.ts";
import { calls, test } from "../../support/fixtures.ts";
import { notices, results } from "../plugins/rig.ts";
import { countOf, initialized, node, serveMcp, textResult, tool, use } from "./rig.ts";

/** Runs one turn with the server `web`, and returns the texts of its tool results. */
async function play({ api, home, model }, entry, ...replies) {
  home.configure({ mcpServers: { web: entry } });
  model.queue(...replies);
  const id = await api.create();
  await api.ask(id, "go");
  return { id, texts: (await results(api, id)).map(({ text }) => text) };
}

test("a result's data reaches the model once, and an odd part costs only itself", async ({
  api,
  home,
  model,
}) => {
  const cases = [
    [{ ...textResult("Found 2."), structuredContent: { ids: [4, 7] } }, 'Found 2.\n{"ids":[4,7]}'],
    [{ ...textResult('{ "a": 1 }'), structuredContent: { a: 1 } }, '{ "a": 1 }'],
    [{ ...textResult("five"), structuredContent: { result: "five" } }, "five"],
    [{ ...textResult("Count:"), structuredContent: 0 }, "Count:\n0"],
    [{ structuredContent: [] }, "[]"],
    [{ content: [{ type: "text", text: "a", annotations: null }], isError: null }, "a"],
    [
      { content: [{ type: "video" }, { type: "text", text: 5 }] },
      "[Content (video) that chi cannot read]\n5",
    ],
    [{ content: "plain", structuredContent: null }, "plain"],
  ];
  const { url } = await serveMcp({ "tools/call": (call) => cases[call.arguments.index][0] });

  const uses = cases.map((_, index) => use("web/echo", { index }));
  const { texts } = await play({ api, home, model }, { url }, ...uses);

  expect(texts).toEqual(cases.map(([, text]) => text));
});

test("an oddity in a listing costs that tool at most", async ({ api, home, model }) => {
  const tools = [
    tool("array_output", { outputSchema: { type: "array" } }),
    tool("nulls", { description: null, annotations: null, icons: "none" }),
    tool("untyped", { inputSchema: { properties: { a: true }, required: null } }),
    { name: "no_schema" },
    tool("text_input", { inputSchema: { type: "string" } }),
    tool("task_only", { execution: { taskSupport: "required" } }),
    null,
  ];
  const { url } = await serveMcp({
    initialize: () => initialized({ serverInfo: { name: "no version" }, instructions: null }),
    "tools/list": () => ({ tools, nextCursor: "the same each time" }),
  });

  const { id, texts } = await play(
    { api, home, model },
    { url },
    use("web/array_output", { a: 1 }),
  );

  expect(texts).toEqual(['{"a":1}']);
  expect((await api.command(id, "/mcp")).text).toBe(
    "web: running, 4 tools\narray_output, nulls, untyped, no_schema\n" +
      "Tools that chi cannot use: text_input, task_only, one with no name",
  );
});

test("an entry that was written for another client works", async ({ api, home, model }) => {
  const { url } = await serveMcp({ "tools/list": () => ({ tools: [tool("a"), tool("b")] }) });
  const entry = {
    url,
    type: "streamableHttp",
    autoApprove: ["a"],
    alwaysAllow: [],
    disabledTools: ["b"],
    timeout: 600_000,
    args: [],
    watchPaths: ["src"],
  };

  const { id, texts } = await play({ api, home, model }, entry, use("web/a"), use("web/b"));

  expect(texts).toEqual(["{}", expect.stringContaining("no tool named web/b")]);
  expect(await notices(api, id)).toEqual([expect.stringMatching(/watchPaths .* has no effect/)]);
});

const parse = (value) => {
  const context = { dir: "/p", home: "/h", env: {}, expands: true, warn() {} };
  return parseServer("a", new ConfigEntry(undefined, ["a"], value), context);
};

test.for([
  [{ command: "x", timeout: 600_000 }, { timeout: 600 }],
  [{ command: "x", timeout: 600, transportType: "stdio" }, { timeout: 600 }],
  [{ httpUrl: "http://h/", includeTools: ["a"], excludeTools: ["b"] }, { disabledTools: ["b"] }],
  [{ serverUrl: "http://h/", type: "streamable_http" }, { address: { url: "http://h/" } }],
  [{ type: "local", command: ["x"], environment: { A: "b" } }, { address: { env: { A: "b" } } }],
])("the entry %j is understood", ([value, parsed]) => {
  expect(parse(value)).toMatchObject(parsed);
});

test("a key that was meant to take tools away is never passed over", () => {
  expect(parse({ command: "x", enabled: false })).toBeUndefined();
  expect(() => parse({ command: "x", disable: true })).toThrow("Did you mean disabled?");
  expect(() => parse({ command: "x", excludeTool: ["a"] })).toThrow("Did you mean exclude_tools?");
});

test("a server's instructions come with its tools, also from the cache", async ({
  api,
  home,
  model,
}) => {
  const web = await serveMcp({ initialize: () => initialized({ instructions: "Search first." }) });

  for (const args of [{ query: "echo" }, {}]) {
    const { texts } = await play({ api, home, model }, { url: web.url }, calls("find_tools", args));
    expect(texts[0]).toMatch(/web\/echo.*The server web says:\nSearch first\.$/s);
  }
  expect(countOf(web, "initialize")).toBe(1);
  expect(model.requests.at(-1).messages[0].content).not.toContain("Search first.");
});

test("arguments are mended by the tool's schema", async ({ api, home, model }) => {
  const properties = { tags: { type: "array" }, limit: { type: "integer" } };
  const tools = [tool("echo", { inputSchema: { type: "object", properties } })];
  const { url } = await serveMcp({ "tools/list": () => ({ tools }) });

  const call = use("web/echo", { tags: '["a"]', limit: "5" });
  const { texts } = await play({ api, home, model }, { url }, call);

  expect(texts).toEqual(['{"tags":["a"],"limit":5}']);
});

test.for([
  [{ anyOf: [{ type: "integer" }, { type: "null" }] }, "5", 5],
  [{ type: ["boolean", "null"] }, "True", true],
  [{ type: "array", items: { type: "number" } }, '["1.5", 2]', [1.5, 2]],
  [{ $ref: "#/$defs/node" }, '{"size":"1","next":{"size":"2"}}', { size: 1, next: { size: 2 } }],
  [{ enum: [1, 2] }, "2", 2],
  [{ type: "string" }, 42, "42"],
  [{ type: "integer" }, null, undefined],
  [{ type: "integer" }, "", undefined],
  // These stay as they are.
  [{ type: "string" }, '["a"]', '["a"]'],
  [{ type: ["string", "integer"] }, "5", "5"],
  [{ type: ["string", "null"] }, null, null],
  [{ type: "integer" }, "1.5", "1.5"],
  [{ type: "integer" }, "12345678901234567890", "12345678901234567890"],
  [{ $ref: "#/properties/a" }, "5", "5"],
  [{}, "5", "5"],
])("for %j, %j is sent as %j", ([a, given, sent]) => {
  const node = {
    type: "object",
    properties: { size: { type: "integer" }, next: { $ref: "#/$defs/node" } },
  };
  const schema = { type: "object", properties: { a }, $defs: { node } };

  expect(mendArguments({ a: given }, schema)).toEqual({ a: sent });
});

test("a tool that a call adds can be called at once, though listing is slow", async ({
  api,
  home,
  model,
}) => {
  const tools = [tool("unlock")];
  const { url } = await serveMcp({
    "tools/list": () => sleep(400, { tools }),
    "tools/call"({ name }, response, id) {
      if (name === "unlock") tools.push(tool("added"));
      const messages = [
        { method: "notifications/tools/list_changed" },
        { id, result: textResult(name) },
      ];
      const events = messages.map(
        (each) => `data: ${JSON.stringify({ jsonrpc: "2.0", ...each })}\n\n`,
      );
      response.writeHead(200, { "content-type": "text/event-stream" }).end(events.join(""));
    },
  });

  const { texts } = await play({ api, home, model }, { url }, use("web/unlock"), use("web/added"));

  expect(texts).toEqual(["unlock", "added"]);
});

test("a rate limit or an outage keeps the session, and locks nothing out", async ({
  api,
  home,
  model,
}) => {
  const refusedStarts = [429, 429, 503, 429];
  const refusedCalls = [429, 429, 429, 429, 503, 500];
  const refuse = (statuses, result) => (_, response) =>
    statuses.length > 0 ? response.writeHead(statuses.shift()).end() : result;
  const web = await serveMcp({
    initialize: refuse([...refusedStarts], initialized()),
    "tools/call": refuse([...refusedCalls], textResult("At last.")),
  });

  const statuses = [...refusedStarts, ...refusedCalls];
  const uses = [...statuses, 200].map((_, index) => use("web/echo", { index }));
  const { texts } = await play({ api, home, model }, { url: web.url }, ...uses);

  const refusals = statuses.map((status) => expect.stringContaining(`HTTP ${status}`));
  expect(texts).toEqual([...refusals, "At last."]);
  expect(countOf(web, "initialize")).toBe(refusedStarts.length + 1);
});

test("a server that answers initialize with an error is quoted", async ({ api, home, model }) => {
  const script = `require("readline").createInterface({ input: process.stdin }).on("line", (line) => {
    const { id, method } = JSON.parse(line);
    const message = method === "initialize" ? "Set SHOP_KEY first." : "Unknown method";
    console.log(JSON.stringify({ jsonrpc: "2.0", id, error: { code: -32603, message } }));
  })`;

  const { texts } = await play({ api, home, model }, node("-e", script), calls("find_tools"));

  expect(texts[0]).toContain("web did not start. It answered: Set SHOP_KEY first.");
});
