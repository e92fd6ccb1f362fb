import { expect } from "vitest";
import { rank } from "../../../api/features/toolkits/rank.ts";
import { calls, test } from "../../support/fixtures.ts";

const lastText = (request) => request.messages.at(-1).content;
const offered = (request) => request.tools.map((tool) => tool.function.name);
const via = (tool, args = {}) => calls("call_tool", { tool, args });

test("the system prompt and tool schemas stay within 10 KB for full and 5 KB for lean", async ({
  api,
  model,
}) => {
  const sizes = {};
  for (const toolkit of ["full", "lean", "child"]) {
    await api.ask(await api.create({ toolkit }), "hi");
    const { messages, tools } = model.requests.at(-1);
    sizes[toolkit] = Buffer.byteLength(JSON.stringify([messages[0], tools]));
  }
  expect(sizes.full).toBeLessThanOrEqual(10_000);
  expect(sizes.lean).toBeLessThanOrEqual(5000);
  expect(sizes.child).toBeLessThanOrEqual(5000);
});

test("a tool outside the kit is named, found and called, through call_tool or directly", async ({
  api,
  home,
  model,
}) => {
  home.write("a.txt", "needle\n");
  model.queue(
    calls("find_tools", { query: "grep" }),
    via("chi/grep", { pattern: "needle" }),
    calls("grep", { pattern: "needle" }),
    via("grep", '{"pattern":"needle"}'),
    via("grepp"),
    via("call_tool"),
    calls("call_tool", {}),
    calls("find_tools"),
  );
  await api.ask(await api.create({ toolkit: "lean" }), "go");

  const [first, ...later] = model.requests;
  expect(offered(first)).not.toContain("grep");
  expect(
    first.tools.find((tool) => tool.function.name === "find_tools").function.description,
  ).toContain("grep");
  expect(later.map(lastText)).toEqual([
    expect.stringMatching(/^grep: .*\nargs: .*"pattern"/),
    expect.stringContaining("a.txt"),
    expect.stringContaining("a.txt"),
    expect.stringContaining("a.txt"),
    expect.stringContaining("Did you mean grep?"),
    expect.stringContaining("not call_tool itself"),
    expect.stringContaining("tool is missing"),
    expect.stringMatching(/^chi: grep, glob, web_fetch/),
  ]);
});

test("guardrails judge the tool inside call_tool", async ({ api, home, model }) => {
  home.configure({
    guardrails: {
      rules: [{ id: "no-write", tool: "write", verdict: "deny", reason: "Read only." }],
    },
  });
  model.queue(via("write", { path: "a.txt", content: "x" }));
  await api.ask(await api.create(), "go");

  expect(lastText(model.requests[1])).toContain("no-write");
  expect(home.has("a.txt")).toBe(false);
});

test("a removed tool is not offered, found or run until /toolkit adds it", async ({
  api,
  home,
  model,
}) => {
  const args = { path: "a.txt", content: "x" };
  model.queue(
    calls("write", args),
    via("chi/write", args),
    calls("find_tools", { query: "write" }),
  );
  const id = await api.create({ no_tools: ["wri*"] });
  await api.ask(id, "go");

  expect(offered(model.requests[0])).not.toContain("write");
  for (const index of [1, 2])
    expect(lastText(model.requests[index])).toContain("write has been removed");
  expect(lastText(model.requests[3])).not.toMatch(/^write:/m);
  expect(home.has("a.txt")).toBe(false);
  expect((await api.command(id, "/toolkit")).text).toContain("removed: write");

  expect((await api.command(id, "/toolkit add write")).text).not.toContain("removed");
  model.queue(via("write", args));
  await api.ask(id, "again");
  expect(home.read("a.txt")).toBe("x");
  const [before, after] = model.requests.slice(3);
  expect(after.tools).toEqual(before.tools);
  expect(after.messages.slice(0, before.messages.length)).toEqual(before.messages);
  expect(after.messages.at(-2).content + lastText(after)).toContain(
    "You can now run these with call_tool:\nwrite:",
  );
});

test("the next link of a chain keeps removed tools, but for those that it is given", async ({
  api,
}) => {
  const continues = await api.create({ toolkit: "lean", no_tools: ["write", "edit"] });
  const { session } = await api.ok("POST", "/v1/sessions", { continues, tools: ["edit"] });

  expect((await api.command(session.id, "/toolkit")).text).toMatch(
    /^toolkit: lean.*\nremoved: write$/s,
  );
});

test("without call_tool, an added tool is described in the next request", async ({
  api,
  model,
}) => {
  const id = await api.create({ toolkit: "lean", no_tools: ["call_tool", "find_tools"] });
  await api.ask(id, "go");
  await api.command(id, "/toolkit add grep");
  await api.ask(id, "again");

  expect(offered(model.requests[1])).toContain("grep");
  expect(await api.log(id, "context.rewritten")).toMatchObject([{ reason: "tools" }]);
});

test("a token that cannot approve can remove a tool but not bring one back", async ({
  api,
  home,
}) => {
  const sender = api.as(
    (await home.run(["token", "create", "bot", "--scope", "send"])).stdout.trim(),
  );
  const id = await api.create({ toolkit: "lean" });

  expect((await sender.command(id, "/toolkit remove execute")).text).toContain("removed: execute");
  for (const command of ["/toolkit add execute", "/toolkit use full"]) {
    expect(await sender.command(id, command)).toMatchObject({
      status: "failed",
      detail: expect.stringContaining("approve"),
    });
  }
});

test("a custom kit builds on its base, and a session whose kit is gone can choose another", async ({
  api,
  home,
  model,
}) => {
  const reader = { base: "lean", add: ["grep"], remove: ["write", "edit"], prompt: "Only review." };
  home.configure({
    toolkit: {
      default: "strict",
      kits: { reader, strict: { base: "reader", remove: ["execute", "raed"] } },
    },
  });
  const id = await api.create();
  await api.ask(id, "go");

  expect(
    offered(model.requests[0]).filter((name) => /^(execute|read|write|edit|grep|glob)$/.test(name)),
  ).toEqual(["read", "grep"]);
  expect(model.requests[0].messages[0].content).toContain("Only review.");
  expect(await api.log(id, "notice")).toMatchObject([
    { text: expect.stringContaining("do not exist: raed.") },
  ]);

  home.configure({ toolkit: {} });
  model.queue(calls("write", { path: "a.txt", content: "x" }));
  expect(await api.ask(id, "write")).toMatchObject({
    status: "failed",
    detail: expect.stringContaining("no toolkit named strict"),
  });
  expect((await api.command(id, "/toolkit use full")).text).toMatch(
    /offered: execute, read, write/,
  );
});

test("a mistake in the tools or settings is refused, and leaves no session", async ({
  api,
  home,
}) => {
  home.configure({ toolkit: { kits: { a: { base: "b" }, b: { base: "a" } } } });
  for (const [fields, said] of [
    [{ toolkit: "huge" }, "The toolkits are: full, lean, child, a, b."],
    [{ toolkit: "constructor" }, "no toolkit named"],
    [{ toolkit: "a" }, "each other's base"],
    [{ tools: ["grpe"] }, "Did you mean grep?"],
    [{ no_tools: ["github/search"] }, "no tool named"],
    [{ tools: ["grep"], no_tools: ["grep"] }, "both added and removed"],
    [{ settings: { "recap.enable": true } }, "Did you mean recap.enabled?"],
    [{ settings: { "recap.enabled": "maybe" } }, "true or false"],
    [{ settings: { "recap.sentences": 0 } }, "a number or a range"],
  ]) {
    expect(
      (await api.call("POST", "/v1/sessions", { dir: home.dir, ...fields })).body.detail,
    ).toContain(said);
  }
  expect((await api.get("/v1/sessions")).items).toEqual([]);
});

test("chi send takes the toolkit's flags, and exits 2 for a bad one", async ({ home, model }) => {
  const send = (...flags) => home.run(["send", "--new", "--wait", "-m", "hi", ...flags]);
  const flags = [
    "--toolkit",
    "lean",
    "--tool",
    "grep,glob",
    "--no-tool",
    "edit",
    "--set",
    "recap.enabled=false",
  ];

  expect(await send(...flags)).toMatchObject({ code: 0, stdout: "pong\n" });
  expect(
    offered(model.requests[0]).filter((name) => /^(edit|grep|glob|web_fetch)$/.test(name)),
  ).toEqual(["grep", "glob"]);
  expect(await send("--set", "colour=red")).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("recap.enabled"),
  });
});

test("a search prefers rare words, and names to descriptions", () => {
  const items = [
    { name: "repo/getFile", description: "Get a file that an issue mentions." },
    { name: "repo/listIssues", description: "Get what is open." },
    { name: "register_reminder", description: "Get woken later." },
  ];
  const names = (query) => rank(query, items).map(({ name }) => name);

  expect(names("issue")).toEqual(["repo/listIssues", "repo/getFile"]);
  expect(names("get remind")[0]).toBe("register_reminder");
  expect(names("weather")).toEqual([]);
});
