import { spawnSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { expect, test } from "vitest";
import { install, recover, status } from "../../api/bundles/bundles.ts";
import { pathsFor } from "../../api/config/paths.ts";
import { BundleRules } from "../../api/guardrails/rules/bundle-rules.ts";
import { Memory } from "../../api/memory/memory.ts";
import { CHI } from "../support/chi.ts";
import { contentsOf, scratchFolder, writeFiles } from "../support/folders.ts";

const rule = (id) => `rules: [{id: ${id}, tool: read, verdict: deny}]`;
const FIRST = {
  "manifest.yml": "name: team\nversion: 1",
  "a.md": "one\n",
  "guardrails/a.yml": rule("a1"),
  "guardrails/b.yml": rule("b1"),
};
const SECOND = {
  "manifest.yml": "name: team\nversion: 2",
  "a.md": "two\n",
  "guardrails/a.yml": rule("a2"),
  "guardrails/c.yml": rule("c2"),
};

async function setUp(installed, next = SECOND) {
  const home = scratchFolder();
  const context = { paths: pathsFor({ HOME: home }), dir: scratchFolder(next), env: {} };
  const memory = new Memory(context.paths, context.dir);
  const root = memory.folder("system").path;
  await memory.write({ name: "mine", scope: "system", content: "Mine.", description: "Mine" });
  writeFiles(root, { ".bundles/.lock": "" });
  if (installed) await install(context, scratchFolder(installed));
  const chi = (args, env = {}) =>
    spawnSync(
      process.execPath,
      ["--require", resolve("test/bundles/kill-at-step.cjs"), CHI, "bundle", ...args],
      {
        cwd: context.dir,
        env: { HOME: home, ...env },
        encoding: "utf8",
      },
    );
  const rules = () => {
    const loaded = new BundleRules(join(root, ".bundles")).current();
    return [...loaded.rules.map(({ id }) => id), ...loaded.mistakes.map(({ text }) => text)].join();
  };
  return {
    context,
    memory,
    root,
    chi,
    rules,
    read: (path) => readFileSync(join(root, path), "utf8"),
  };
}

test.for([
  [["install", "."], undefined, "", "a2,c2"],
  [["upgrade", "."], FIRST, "a1,b1", "a2,c2"],
  [["uninstall", "team"], FIRST, "a1,b1", ""],
])(
  "%j, killed at each step, counts whole or not at all",
  { timeout: 600_000 },
  async ([args, installed, old, fresh]) => {
    const outcomes = new Set();
    for (let step = 1, killed = true; killed; step++) {
      const { context, root, chi, rules } = await setUp(installed);
      const before = contentsOf(root);
      const ran = chi(args, { KILL_AT_STEP: String(step) });
      killed = ran.signal === "SIGKILL";
      const inForce = rules();
      expect([old, fresh], `step ${step}`).toContain(inForce);

      await recover(context.paths);
      expect(rules()).toBe(inForce);
      if (inForce === old) expect(contentsOf(root), `step ${step}`).toEqual(before);
      else {
        const { bundles } = status(context);
        expect(
          bundles.map(({ version, files }) => [version, ...files.map(({ state }) => state)]),
        ).toEqual(fresh ? [["2", "ok", "ok", "ok"]] : []);
        expect(
          Object.keys(contentsOf(root)).filter((path) => /\.tmp|\.journal/.test(path)),
        ).toEqual([]);
      }
      outcomes.add(`${killed ? "killed" : ran.status} ${inForce === old ? "old" : "new"}`);
    }
    expect([...outcomes]).toEqual(["killed old", "killed new", "0 new"]);
  },
);

test("a recovery that is killed at each step is taken up by the next", {
  timeout: 600_000,
}, async () => {
  for (let step = 1, killed = true; killed; step++) {
    const { context, root, chi, rules } = await setUp(FIRST);
    const before = contentsOf(root);
    chi(["upgrade", "."], { KILL_AT_PATH: join(root, ".bundles/team/guardrails/a.yml") });
    expect(contentsOf(root)).not.toEqual(before);
    killed = chi(["list"], { KILL_AT_STEP: String(step) }).signal === "SIGKILL";
    expect(rules()).toBe("a1,b1");
    await recover(context.paths);
    expect(contentsOf(root), `step ${step}`).toEqual(before);
  }
});

test("the next command says what it took back, and keeps what was changed in between", async () => {
  const { root, memory, chi, read } = await setUp(FIRST, {
    ...SECOND,
    "added.md": "",
    "adopted.md": "",
  });
  chi(["upgrade", "."], { KILL_AT_PATH: join(root, ".bundles/team/manifest.json") });
  await memory.write({ name: "later", scope: "system", content: "Later.", description: "Later" });
  writeFiles(root, { "a.md": "two\nand mine\n", "adopted.md": "mine" });

  const { stdout, stderr } = chi(["list"]);
  expect(stdout).toMatch(/^team +1 .*\[modified\]/);
  expect(stderr).toContain("A bundle command on team was cut short, and has been taken back.");
  expect([read("a.md"), readFileSync(/before is in (.*)\./.exec(stderr)[1], "utf8")]).toEqual([
    "two\nand mine\n",
    "one\n",
  ]);
  expect(existsSync(join(root, "added.md"))).toBe(false);
  expect(read("index.md")).not.toContain("added");
  expect(
    Object.fromEntries(
      memory.list().map(({ name, indexed, bundle }) => [name, indexed && (bundle ?? "mine")]),
    ),
  ).toEqual({
    a: "team",
    adopted: "mine",
    later: "mine",
    mine: "mine",
  });
  expect(chi(["upgrade", "."])).toMatchObject({ status: 0, stderr: "" });
});

test("a damaged journal is a mistake in the rules, and names the way out", async () => {
  const { root, chi, rules } = await setUp(FIRST);
  writeFiles(root, { ".bundles/.journal.json": "{" });
  expect(rules()).toMatch(/^[^,]*\.journal\.json.*is damaged/);
  expect(chi(["list"])).toMatchObject({ status: 1, stderr: expect.stringContaining("Delete it") });
});
