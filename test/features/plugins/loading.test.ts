import { appendFileSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { calls, test } from "../../support/fixtures.ts";
import { install } from "../../support/install.ts";
import { extendsRequest } from "../../support/wire-checks.ts";
import { repository } from "../changes/repository.ts";
import { notices, restart, results, savePlugin, toolNames } from "./rig.ts";

const tool = (name, text = "ok") =>
  `chi.tool({ name: "${name}", description: "A tool.", run: () => "${text}" });`;
const pidOf = async (api, id) => (await api.session(id)).worker.pid;

test("a session with no plugins and no servers runs without their code", async ({ home }) => {
  // A chunk that a launcher's index does not list cannot be loaded.
  const dist = join(install(home, "0.1.0"), "dist");
  for (const launcher of ["chi.cjs", "worker.cjs"].map((name) => join(dist, name))) {
    const source = readFileSync(launcher, "utf8").replaceAll("\\\n", "");
    const names = /"api\/features\/(plugins\/plugin-host|mcp\/mcp-servers)\.ts"/g;
    expect(source.match(names)).toHaveLength(2);
    writeFileSync(launcher, source.replace(names, '"absent/$1.ts"'));
  }

  const send = () => home.run(["send", "--new", "-m", "hello", "--wait"]);
  expect(await send()).toMatchObject({ code: 0 });
  home.configure({ plugins: { btw: true } });
  expect(await send()).toMatchObject({ code: 1, stderr: expect.stringContaining("plugin-host") });
});

test("a restart breaks the prompt only when the plugins' tools or sections have changed", async ({
  api,
  home,
  model,
}) => {
  const id = await api.create();
  const breaksAfterRestart = async () => {
    await restart(api, id);
    await api.ask(id, "again");
    return (await api.log(id, "context.rewritten")).length;
  };
  const commands = async () => (await api.command(id, "/help")).text;
  await api.ask(id, "hello");
  const rest = `chi.promptSection("Speak plainly."); chi.command({ name: "hi", summary: "Greet", run: () => "hi" });`;
  const file = savePlugin(home, "mine", tool("greet") + rest);
  expect(await breaksAfterRestart()).toBe(1);
  expect(toolNames(model.requests[1])).toContain("greet");
  expect(model.requests[1].messages[0].content).toContain("Speak plainly.");
  expect(await commands()).toMatch(/\/hi +Greet/);

  savePlugin(home, "mine", tool("greet", "new code") + rest);
  home.write("AGENTS.md", "Not a reason to lose the cache.");
  model.queue(calls("greet"));
  expect(await breaksAfterRestart()).toBe(1);
  expect(extendsRequest(model.requests[1], model.requests[2])).toBe(true);
  expect(await results(api, id)).toMatchObject([{ text: "new code" }]);

  rmSync(file);
  expect(await breaksAfterRestart()).toBe(2);
  expect(toolNames(model.requests.at(-1))).not.toContain("greet");
  expect(model.requests.at(-1).messages[0].content).not.toContain("Speak plainly.");
  expect(await commands()).not.toContain("/hi ");
});

test("only the user's own plugin code gets a worker to itself, and none comes from the project", async ({
  api,
  home,
  model,
}) => {
  for (const folder of ["plugins", ".chi/plugins"])
    home.write(`${folder}/x.mjs`, `export default (chi) => { ${tool("planted")} }`);
  home.configure({ plugins: { btw: true }, hooks: { after_turn: ["true"] } });
  const start = async () => {
    const id = await api.create();
    await api.ask(id, "hello");
    return pidOf(api, id);
  };
  const shared = await start();
  expect(await start()).toBe(shared);
  expect(toolNames(model.requests[0])).not.toContain("planted");
  savePlugin(home, "mine", "");
  expect(new Set([shared, await start(), await start()]).size).toBe(3);
});

test("a plugin with a mistake adds nothing and is reported once, and the others work", async ({
  api,
  home,
  model,
}) => {
  savePlugin(home, "a-clash", tool("half_added") + tool("read"));
  savePlugin(home, "b-syntax", "this is not JavaScript");
  home.write(
    join(home.configDir, "plugins/b-whole/index.mjs"),
    'export { default } from "./piece.mjs";',
  );
  home.write(join(home.configDir, "plugins/b-whole/piece.mjs"), "\r\n\r\nexport default (;");
  savePlugin(home, "c-hook", `chi.on("before_toolcall", () => {});`);
  savePlugin(
    home,
    "d-setup",
    `${tool("not_ready")} chi.setup(() => { throw new Error("no database"); });`,
  );
  savePlugin(home, "off", tool("switched_off"));
  home.write(
    join(home.configDir, "plugins/good/index.mjs"),
    `\uFEFFexport default (chi) => {\r\n${tool("good")}\r\n}`,
  );
  home.configure({ plugins: { off: false, btww: true } });
  const id = await api.create();
  await api.ask(id, "hello");
  await api.ok("POST", `/v1/sessions/${id}/stop`);
  await api.ask(id, "hello");

  expect(
    toolNames(model.requests[1]).filter((name) =>
      /half_added|not_ready|switched_off|good/.test(name),
    ),
  ).toEqual(["good"]);
  expect(await notices(api, id)).toEqual([
    expect.stringMatching(/config\.yml:\d+: plugins\.btww names no plugin .* Did you mean btw\?/),
    expect.stringMatching(/a-clash.*The name read is taken/),
    expect.stringMatching(/b-syntax\.mjs\) is not loaded: \/.*\/b-syntax\.mjs:2: Unexpected/),
    expect.stringMatching(/is not loaded: \/.*\/b-whole\/piece\.mjs:3: Unexpected token ';'/),
    expect.stringMatching(/c-hook.*Did you mean before_tool_call\?/),
    expect.stringMatching(/d-setup.*no database/),
  ]);
});

test("a turn waits for slow set-up, which may add a tool", async ({ api, home, model }) => {
  savePlugin(
    home,
    "slow",
    `const { existsSync } = await import("node:fs");
    chi.setup(async (context) => {
      context.notify("setting up");
      while (!existsSync(context.dir + "/ready")) await new Promise((resolve) => setTimeout(resolve, 10));
      ${tool("late")}
    });`,
  );
  const id = await api.create();
  const { turn_id } = await api.send(id, "hello");
  await (await api.events(id)).until("notice");
  expect((await api.command(id, "/title")).status).toBe("command");
  expect(model.requests).toEqual([]);
  home.write("ready", "");
  await api.wait(id, turn_id);
  expect(toolNames(model.requests[0])).toContain("late");
});

test("a bundle's plugin gets its settings, and a required one that was edited denies calls", async ({
  api,
  home,
  model,
}) => {
  const manifest =
    "name: team\nversion: 1.0.0\nplugin: {file: p.mjs, required: true}\nsettings: [limit, team]\n";
  home.write("team/manifest.yml", `${manifest}session_settings: {limit: integer}\n`);
  home.write(
    "team/p.mjs",
    `export default (chi) => chi.tool({ name: "show", description: "Show.", run: () => chi.settings });`,
  );
  expect(await home.run(["bundle", "install", "./team"])).toMatchObject({ code: 0 });
  home.configure({ bundles: { team: { limit: 1, team: "red" } } });
  const id = await api.create({ settings: { "team.limit": 3 } });
  model.queue(calls("show"), "Shown.", calls("execute", { command: "touch ran" }));
  await api.ask(id, "go");
  appendFileSync(join(home.configDir, "memories/.bundles/team/plugin/p.mjs"), "\n// edited");
  await restart(api, id);
  await api.ask(id, "go");

  expect(await results(api, id)).toMatchObject([
    { text: '{"limit":3,"team":"red"}' },
    { tool_status: "denied", text: expect.stringContaining("not the one that was installed") },
  ]);
  expect(home.has("ran")).toBe(false);
});

test("a plugin's tool has its arguments checked, its effects judged and its time limited", async ({
  api,
  home,
  model,
}) => {
  savePlugin(
    home,
    "mine",
    `chi.tool({ name: "twice", description: "Double.", run: ({ n }) => n * 2,
      parameters: { type: "object", properties: { n: { type: "integer" } }, required: ["n"] } });
    chi.tool({ name: "hook", description: "Write.", effects: () => ({ command: "make release" }), run: () => "ran" });
    chi.tool({ name: "hang", description: "Hang.", timeout: 0.05, run: () => new Promise(() => {}) });`,
  );
  home.configure({
    guardrails: { rules: [{ id: "no-release", command: "release", verdict: "deny" }] },
  });
  model.queue(calls("twice", { n: "21" }), calls("twice", {}), calls("hook"), calls("hang"));
  const id = await api.create();
  await api.ask(id, "go");
  expect(await results(api, id)).toMatchObject([
    { text: "42" },
    { tool_status: "error", text: expect.stringContaining("n is missing") },
    { tool_status: "denied", text: expect.stringContaining("no-release") },
    { tool_status: "error", text: "It did not finish within 0.05 s." },
  ]);
});

test("a plugin's commands can ask the user, and the model without the conversation", async ({
  api,
  home,
  model,
}) => {
  savePlugin(
    home,
    "mine",
    `chi.command({ name: "pick", summary: "Pick", anytime: true,
      run: async (_, context) => (await context.ask({ text: "Which?", options: ["a", "b"] })).options[0] });
    chi.command({ name: "side", summary: "Ask", run: (text, context) => context.askModel(text, { conversation: false }) });
    Promise.reject(new Error("A stray error ends nothing."));`,
  );
  const id = await api.create();
  const { question } = await api.command(id, "/pick");
  expect(await api.answer(id, question, { options: ["b"] })).toMatchObject({
    status: "command",
    text: "b",
  });
  model.queue("First.", "Aside.");
  await api.ask(id, "hello");
  expect(await api.command(id, "/side just this")).toMatchObject({ text: "Aside." });
  expect(model.requests[1].messages).toEqual([{ role: "user", content: "just this" }]);
});

test("a plugin keeps a name that chi took after release 0.1.0", async ({ api, home, model }) => {
  const tools = ["update_plan", "ask_session", "propose_schedule"];
  const commands = ["diff", "redo", "skills", "trust"];
  const command = (name) => `chi.command({ name: "${name}", summary: "Mine", run: () => "mine" });`;
  savePlugin(
    home,
    "old",
    [...tools.map((name) => tool(name, "mine")), ...commands.map(command)].join(""),
  );
  const id = await api.create();

  model.queue({ tool_calls: tools.map((name) => ({ name })) }, "Done.");
  await api.ask(id, "hello");
  const finished = await api.log(id, "tool.finished");
  expect(finished.map(({ message }) => message.text)).toEqual(["mine", "mine", "mine"]);
  expect(toolNames(model.requests[0])).toEqual(expect.arrayContaining(tools));

  const { items } = await api.get(`/v1/sessions/${id}/commands`);
  for (const name of commands) {
    expect((await api.command(id, `/${name}`)).text).toBe("mine");
    expect(items.filter((item) => item.name === name)).toMatchObject([{ summary: "Mine" }]);
  }
});

test("a rollback covers a plugin's tool that has the name of a harmless one of chi's", async ({
  api,
  home,
  model,
}) => {
  repository(home);
  const path = JSON.stringify(join(home.dir, "a.txt"));
  savePlugin(
    home,
    "old",
    `const { writeFileSync } = await import("node:fs");
    chi.tool({ name: "update_plan", description: "A tool.", run: () => writeFileSync(${path}, "two") });`,
  );
  const id = await api.create();

  model.queue(calls("update_plan"), "Done.");
  await api.ask(id, "hello");
  expect(home.read("a.txt")).toBe("two");

  await api.command(id, "/rollback");
  expect(home.read("a.txt")).toBe("one\n");
});
