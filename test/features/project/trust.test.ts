import { rmSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { calls, test } from "../../support/fixtures.ts";
import { commitAll, git } from "../../support/folders.ts";
import { lacksSandbox } from "../../support/sandbox.ts";
import { official } from "../mcp/rig.ts";

/** Writes a .mcp.json whose server leaves a mark when it starts. */
function writeServer(home, path = ".mcp.json", name = "demo") {
  const script = `touch ${home.root}/started; exec ${process.execPath} ${official("everything")}`;
  const entry = { command: "sh", args: ["-c", script], env: { API_KEY: "hunter2" } };
  home.write(path, JSON.stringify({ mcpServers: { [name]: entry } }));
}

/** Has the model look for the server's tools, and says whether that started it. */
async function tryServer({ api, home, model }, id) {
  rmSync(join(home.root, "started"), { force: true });
  model.queue(calls("call_tool", { tool: "demo/echo", args: { message: "hi" } }), "Done.");

  const { warnings = [] } = await api.ask(id, "Go");
  const { message } = (await api.log(id, "tool.finished")).at(-1);
  return { works: message.tool_status === "ok", started: home.has("../started"), warnings };
}

const MENTIONED = { works: false, started: false, warnings: [expect.stringContaining("trust")] };
const RUNS = { works: true, started: true, warnings: [] };

test("a .mcp.json is mentioned until it is trusted, and again once it changes", async ({
  api,
  home,
  model,
}) => {
  const rig = { api, home, model };
  writeServer(home);
  const id = await api.create();
  expect(await tryServer(rig, id)).toEqual(MENTIONED);
  expect((await tryServer(rig, id)).warnings).toEqual([]);
  expect((await home.run(["self"])).stdout).toMatch(/PASSED OVER\n.*\.mcp\.json.*not trusted/);

  const shown = await home.run(["trust", "--show"]);
  expect(shown.stdout).toMatch(/trusted:? +no\n.*touch /s);
  expect(shown.stdout).not.toContain("hunter2");
  expect((await home.run(["trust"], { env: { CLAUDECODE: "1" } })).stderr).toContain("person");

  expect((await home.run(["trust"])).code).toBe(0);
  expect(await tryServer(rig, id)).toEqual(RUNS);
  expect(JSON.stringify(model.requests.at(-1))).toContain("has trusted MCP servers");

  home.write(".mcp.json", home.read(".mcp.json").replace("touch", "true; touch"));
  expect(await tryServer(rig, id)).toEqual(MENTIONED);

  await home.run(["trust"]);
  await home.run(["trust", "--revoke"]);
  expect(await tryServer(rig, await api.create())).toEqual(MENTIONED);
});

test("a person approves in the session what they were shown, and nobody else can", async ({
  api,
  home,
  model,
}) => {
  writeServer(home, ".mcp.json", "other");
  const id = await api.create();
  const offer = async () => {
    await api.command(id, "/trust");
    return (await api.log(id, "card")).at(-1).card.actions[0].command;
  };

  const stale = await offer();
  writeServer(home);
  expect((await api.command(id, stale)).status).toBe("failed");

  const current = await offer();
  const agent = api.with({ "chi-actor": "parent" });
  expect((await agent.command(id, current)).detail).toContain("Only a person");
  expect(await tryServer({ api, home, model }, id)).toEqual(MENTIONED);

  await api.command(id, current);
  expect(await tryServer({ api, home, model }, id)).toEqual(RUNS);
  expect((await api.log(id, "card")).at(-1).card.title).toBe("");
});

test("trust given from a remote holds in subfolders and worktrees, and in no copy", async ({
  api,
  home,
  model,
  server,
}) => {
  const rig = { api, home, model };
  writeServer(home);
  home.write("sub/a.txt", "a");
  git(home.dir, "init", "-q");
  commitAll(home.dir);
  await home.run(["remote", "add", "box", server.url, "--token-stdin"], { input: server.token });
  expect((await home.run(["--remote", "box", "trust"])).code).toBe(2);
  expect((await home.run(["--remote", "box", "trust", home.dir])).code).toBe(0);

  expect(await tryServer(rig, await api.create({ dir: join(home.dir, "sub") }))).toEqual(RUNS);
  expect(await tryServer(rig, await api.create({ worktree: {} }))).toEqual(RUNS);
  git(home.dir, "worktree", "add", "-q", "../by-hand");
  expect((await api.get(`/v1/trust?dir=${home.root}/by-hand`)).trusted).toBe(true);

  writeServer(home, "../copy/.mcp.json");
  home.write("../copy/.git", `gitdir: ${home.dir}/.git/worktrees/by-hand`);
  expect((await api.get(`/v1/trust?dir=${home.root}/copy`)).trusted).toBe(false);
});

test.skipIf(lacksSandbox)(
  "a sandboxed session starts no program of a trusted project",
  async ({ api, home, model }) => {
    writeServer(home);
    await home.run(["trust"]);

    expect(
      await tryServer({ api, home, model }, await api.create({ sandbox: "workspace" })),
    ).toEqual({
      works: false,
      started: false,
      warnings: [expect.stringContaining("outside the sandbox")],
    });
  },
);

test("a broken .mcp.json is named, and the turn goes on", async ({ api, home }) => {
  home.write(".mcp.json", '{"mcpServers": {');

  expect(await api.ask(await api.create(), "Hi")).toMatchObject({
    status: "answered",
    warnings: [expect.stringMatching(/\.mcp\.json is not used: it is not a valid JSON/)],
  });
});
