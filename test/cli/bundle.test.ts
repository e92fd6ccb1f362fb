import { join } from "node:path";
import { expect } from "vitest";
import { calls, test } from "../support/fixtures.ts";

const RULES =
  "rules:\n  - {id: no-touch, tool: execute, command: touch, verdict: deny, reason: Hands off.}\n";

test("a bundle's rules, memories and settings hold from its install to its uninstall", async ({
  api,
  home,
  model,
}) => {
  home.write(
    "team/manifest.yml",
    "name: team\nversion: 1.0.0\nsession_settings: {limit: integer}\n",
  );
  home.write("team/style.md", "Use tabs.\n");
  home.write("team/guardrails/team.yml", RULES);
  const bundle = (...args) => home.run(["bundle", ...args]);
  const running = await api.create();
  const touch = async (name) => {
    model.queue(calls("execute", { command: `touch ${name}` }));
    await api.ask(running, "go");
    return home.has(name);
  };
  const create = async (limit) =>
    (await api.call("POST", "/v1/sessions", { dir: home.dir, settings: { "team.limit": limit } }))
      .status;

  expect((await bundle("install", "team", "--dry-run")).code).toBe(0);
  expect(await touch("before")).toBe(true);
  expect(await bundle("install", "team")).toMatchObject({ code: 0, stderr: "" });
  expect(await touch("during")).toBe(false);
  expect(model.requests.at(-1).messages.at(-1).content).toContain("Hands off.");
  expect([await create(3), await create("many")]).toEqual([201, 400]);
  expect((await bundle("list")).stdout).toMatch(/^team +1\.0\.0/);
  expect(await home.run(["memory", "rm", "style"])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("uninstall team"),
  });

  home.write("team/style.md", "Use spaces.\n");
  await bundle("upgrade", "team");
  expect((await api.get("/v1/memories/style")).text).toBe("Use spaces.\n");
  home.write(join(home.configDir, "memories/style.md"), "Mine.\n");
  expect((await bundle("status", "team")).stdout).toMatch(/modified +style\.md/);
  expect((await bundle("uninstall", "team")).code).toBe(1);
  expect((await bundle("uninstall", "team", "--force")).code).toBe(0);
  expect(await touch("after")).toBe(true);
  expect(await create(3)).toBe(400);
});

test("a built bundle installs, and chi bundle is for this machine only", async ({ home }) => {
  home.write(join(home.configDir, "memories/release.md"), "Tag it.\n");
  expect(
    (await home.run(["bundle", "build", "--name", "kit", "--bundle-version", "2.0.0"])).code,
  ).toBe(0);
  const env = { XDG_CONFIG_HOME: join(home.root, "other") };
  const { stdout } = await home.run(["bundle", "install", "kit.zip", "--format", "json"], { env });

  expect(JSON.parse(stdout)).toMatchObject({ name: "kit", version: "2.0.0" });
  expect((await home.run(["memory", "show", "release"], { env })).stdout).toBe("Tag it.\n");
  expect((await home.run(["bundle", "list", "--remote", "there"])).code).toBe(2);
});
