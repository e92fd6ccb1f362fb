import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import * as fs from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { zipSync } from "fflate";
import { expect, test } from "vitest";
import { packArchive } from "../../api/bundles/archive.ts";
import { build, install, list, status, uninstall, upgrade } from "../../api/bundles/bundles.ts";
import { installedPlugins } from "../../api/bundles/installed-plugins.ts";
import { mergeText } from "../../api/bundles/merge.ts";
import { satisfies } from "../../api/bundles/requirements.ts";
import { pathsFor } from "../../api/config/paths.ts";
import { Memory } from "../../api/memory/memory.ts";
import {
  commitAll,
  contentsOf,
  git,
  plainGitEnv,
  repositoryWith,
  scratchFolder,
  writeFiles,
} from "../support/folders.ts";

const sha = (text) => createHash("sha256").update(text).digest("hex");

function bundleFiles(files, more = "", version = "1.0") {
  const listed = Object.keys(files).filter((name) => name.endsWith(".md"));
  const lines = listed.map((name) => `  ${name}: sha256:${sha(files[name])}\n`).join("");
  return { ...files, "manifest.yml": `name: team\nversion: ${version}\nfiles:\n${lines}${more}` };
}
const bundleFolder = (...args) => scratchFolder(bundleFiles(...args));

function setUp(files = {}) {
  const home = scratchFolder();
  const context = { paths: pathsFor({ HOME: home }), dir: scratchFolder(), env: plainGitEnv };
  const memory = new Memory(context.paths, context.dir);
  const root = memory.folder("system").path;
  writeFiles(root, files);
  return { home, context, memory, root, read: (path) => fs.readFileSync(join(root, path), "utf8") };
}

const states = (context) =>
  Object.fromEntries(status(context, "team").bundles[0].files.map((f) => [f.path, f.state]));

test("an install adds memories, overlays, rules and a plugin, and leaves the user's own memory alone", async () => {
  const { context, memory, root, read } = setUp({ "mine.md": "mine" });
  expect(installedPlugins(context.paths)).toEqual([]);
  const rules = "rules: [{id: r, tool: read, verdict: ask, reason: Why}]";
  const code = "export default 7;";
  const source = bundleFolder(
    {
      "tips.md": "tips",
      "tips.qwen3.md": "o",
      "lone.x.md": "o",
      "mine.md": "theirs",
      "p.js": code,
      "guardrails/r.yml": rules,
    },
    `  node.js.md: {description: About Node}
plugin: {file: p.js, sha256: "sha256:${sha(code)}", required: true}
settings: [limit]
session_settings: {limit: integer}
needs: [git, {command: no-such-command, hint: Get it.}]
requires_chi: ">= 0.75"`,
  );
  writeFiles(source, { "node.js.md": "n" });
  const result = await install(context, source);
  expect(result).toMatchObject({
    version: "1.0",
    memories: { "tips.md": "installed", "mine.md": "skipped" },
  });
  expect(result.lines.filter((line) => line.startsWith("Warning"))).toEqual([
    expect.stringContaining("lone.x.md is taken as a model overlay"),
    "Warning: Needs no-such-command, which is not on PATH. Get it.",
  ]);
  expect(read("index.md").replace(/\d{4}-\d\d-\d\d/g, "DATE")).toBe(
    "# Memory Index\n\n- **tips** · system · DATE · 4 · from team\n- **node.js** · system · DATE · 1 · from team — About Node\n",
  );
  expect([read("mine.md"), read(".bundles/team/guardrails/r.yml")]).toEqual(["mine", rules]);
  const file = join(root, ".bundles/team/plugin/p.js");
  expect(installedPlugins(context.paths)).toEqual([
    {
      bundle: "team",
      file,
      sha256: sha(code),
      required: true,
      settings: { limit: "any" },
      sessionSettings: { limit: "integer" },
    },
  ]);
  const loader = `import(${JSON.stringify(file)}).then((plugin) => process.stdout.write(String(plugin.default)))`;
  expect(execFileSync(process.execPath, ["-e", loader], { encoding: "utf8" })).toBe("7");
  for (const name of ["tips", "tips.qwen3"])
    await expect(memory.remove(name)).rejects.toThrow("chi bundle uninstall team");
  await uninstall(context, "team");
  expect(memory.list().map(({ name }) => name)).toEqual(["mine"]);
  expect(list(context).lines).toEqual(["No bundles are installed."]);
});

test("a Ruby plugin is skipped with a notice", async () => {
  const { context } = setUp();
  const { lines } = await install(
    context,
    bundleFolder({ "a.md": "a", "plugin.rb": "" }, "plugin: {file: plugin.rb}"),
  );
  expect(lines.at(-1)).toContain("Skipped the Ruby plugin plugin.rb");
  expect(status(context).lines.at(-1)).toContain("Ruby plugin plugin.rb is not loaded");
  expect(installedPlugins(context.paths)).toEqual([]);
});

test.each([
  [
    "a bad checksum",
    { ...bundleFiles({ "a.md": "a" }), "a.md": "b" },
    "does not match its checksum",
  ],
  ["a newer chi", bundleFiles({ "a.md": "a" }, "requires_chi: '>= 99'"), "requires chi >= 99"],
  ["a missing plugin", bundleFiles({ "a.md": "a" }, "plugin: {file: p.mjs}"), "is missing"],
  [
    "a broken rule file",
    bundleFiles({ "a.md": "a", "guardrails/r.yml": "a: [" }),
    "r.yml is not valid YAML",
  ],
  [
    "a mistaken rule",
    bundleFiles({ "guardrails/r.yml": "rules: [{id: r, tool: read, verdict: maybe}]" }),
    "verdict",
  ],
  ["a path for a name", { "manifest.yml": "name: ../x\nversion: 1" }, "name must be"],
  ["a path for a file", bundleFiles({}, "  ../x.md: abc"), "has a slash"],
  ["its own index", bundleFiles({ "index.md": "" }), "would replace the index"],
  ["no manifest", { "a.md": "a" }, "no manifest.yml"],
])("a bundle with %s is refused, and nothing changes", async (_, files, sentence) => {
  const { context, home } = setUp();
  await expect(install(context, scratchFolder(files))).rejects.toThrow(sentence);
  expect(fs.readdirSync(home)).toEqual([]);
});

test("--force goes past a checksum and takes a memory over, keeping the user's in the trash", async () => {
  const { context, read } = setUp({ "a.md": "mine" });
  const source = scratchFolder({ ...bundleFiles({ "a.md": "a" }), "a.md": "b" });
  const { trash } = await install(context, source, { force: true });
  expect([read("a.md"), fs.readFileSync(join(trash, "a.md"), "utf8")]).toEqual(["b", "mine"]);
});

test("an upgrade that fails halfway is taken back", async () => {
  const { context, home, root } = setUp();
  await install(context, bundleFolder({ "a.md": "1", "b.md": "1" }));
  fs.mkdirSync(join(root, "z.md"));
  const before = contentsOf(home);
  const next = bundleFolder({ "a.md": "2", "c.md": "2", "guardrails/r.yml": "", "z.md": "2" });
  await expect(upgrade(context, next)).rejects.toThrow("Nothing was changed");
  expect(contentsOf(home)).toEqual(before);
});

test("an upgrade merges edits, keeps a conflict as it is, and catches up once that is settled", async () => {
  const { context, root, read, home } = setUp();
  const text = "one\ntwo\nthree\nfour\n";
  const names = ["plain", "merges", "clashes", "edited", "dropped", "dropped_edited"];
  const first = Object.fromEntries(names.map((name) => [`${name}.md`, text]));
  await install(
    context,
    bundleFolder({ ...first, "guardrails/r.yml": "# 1", "guardrails/old.yml": "" }),
  );
  const mine = "ONE\r\ntwo\r\nthree\r\nfour\r\n";
  writeFiles(root, {
    "merges.md": mine,
    "clashes.md": mine,
    "edited.md": mine,
    "dropped_edited.md": mine,
  });
  writeFiles(root, { ".bundles/team/guardrails/r.yml": "a: mine" });
  const changed = {
    "plain.md": "new",
    "merges.md": text.replace("four", "4"),
    "clashes.md": text.replace("one", "1"),
  };
  const next = bundleFolder(
    { ...changed, "edited.md": text, "guardrails/r.yml": "# 2" },
    "",
    "1.10",
  );
  await expect(install(context, next)).rejects.toThrow("chi bundle upgrade");

  const before = contentsOf(home);
  const preview = await upgrade(context, next, { dryRun: true });
  expect(contentsOf(home)).toEqual(before);
  const result = await upgrade(context, next);
  expect(Object.values(result.memories)).toEqual([
    "updated",
    "merged",
    "behind",
    "kept",
    "removed",
    "released",
  ]);
  expect(result).toMatchObject({
    version: "1.10",
    behind: ["clashes.md"],
    memories: preview.memories,
  });
  expect(["merges", "clashes", "dropped_edited"].map((name) => read(`${name}.md`))).toEqual([
    mine.replace("four", "4"),
    mine,
    mine,
  ]);
  expect(Object.keys(contentsOf(result.trash)).sort()).toEqual([
    "/dropped.md",
    "/guardrails",
    "/guardrails/r.yml",
    "/merges.md",
  ]);
  expect(fs.readdirSync(join(root, ".bundles/team/guardrails"))).toEqual(["r.yml"]);
  expect(read("index.md")).toMatch(/dropped_edited\*\* · system · \S+ · \d+\n/);
  fs.rmSync(join(root, "plain.md"));
  expect(states(context)).toEqual({
    "plain.md": "missing",
    "merges.md": "modified",
    "clashes.md": "behind",
    "edited.md": "modified",
    "guardrails/r.yml": "ok",
  });
  await expect(uninstall(context, "team")).rejects.toThrow("You have edited merges.md");

  writeFiles(root, { "clashes.md": `${changed["clashes.md"]}mine\n` });
  expect((await upgrade(context, "team")).memories).toMatchObject({
    "clashes.md": "kept",
    "merges.md": "kept",
  });
  expect((await uninstall(context, "team", { force: true })).removed).toHaveLength(4);
});

test("entries that both sides add to a changelog are both kept", () => {
  const base = "# Skill\n## Changelog\n- made\n";
  expect(mergeText(base, `${base}- mine`, `${base}- theirs\n`)).toBe(`${base}- mine\n- theirs\n`);
  expect(mergeText("a\n", "a\nmine\n", "a\ntheirs\n")).toBeUndefined();
});

test("a bundle that the gem installed is upgraded, and the gem keeps its plugin and keys", async () => {
  const plugin = { file: "plugin.rb", sha256: `sha256:${sha("ruby")}` };
  const record = (files) =>
    JSON.stringify({ version: "0.9", source: "/gem/team", files, hooks: { "h.rb": {} }, plugin });
  const { context, read } = setUp({
    "a.md": "mine\n\n\nold\n",
    "shared.md": "s",
    "index.md": "- **shared** · system · 2020-01-01 · 1 · from team — Shared\n",
    ".bundles/team/manifest.json": record({
      "a.md": { checksum: sha("top\n\n\nold\n") },
      "shared.md": { checksum: sha("s") },
    }),
    ".bundles/team/bases/a.md": "top\n\n\nold\n",
    ".bundles/team/plugin/plugin.rb": "ruby",
    ".bundles/other/manifest.json": record({ "shared.md": { checksum: sha("s") } }),
  });
  await upgrade(
    context,
    bundleFolder({ "a.md": "top\n\n\nnew\n", "shared.md": "s" }, "plugin: {file: plugin.rb}"),
  );
  expect([read("a.md"), read(".bundles/team/plugin/plugin.rb")]).toEqual([
    "mine\n\n\nnew\n",
    "ruby",
  ]);
  expect(JSON.parse(read(".bundles/team/manifest.json"))).toMatchObject({
    plugin,
    hooks: { "h.rb": {} },
  });
  expect((await uninstall(context, "team", { force: true })).kept).toEqual(["shared.md"]);
  expect(read("index.md")).toContain("· from other — Shared");
});

test("a damaged record is reported, and --force removes the bundle but not its memories", async () => {
  const { context, root, memory } = setUp();
  await install(context, bundleFolder({ "a.md": "a", "p.mjs": "" }, "plugin: {file: p.mjs}"));
  writeFiles(root, { ".bundles/team/manifest.json": "{" });
  expect(() => installedPlugins(context.paths)).toThrow("uninstall team --force");
  await uninstall(context, "team", { force: true });
  expect(memory.list()).toMatchObject([{ name: "a", bundle: undefined }]);
});

test("a project bundle is found again from any folder", async () => {
  const { context, memory } = setUp();
  await install(context, bundleFolder({ "a.md": "a" }, "scope: project"));
  expect(memory.list()).toMatchObject([{ name: "a", scope: "project", bundle: "team" }]);
  await uninstall({ ...context, dir: scratchFolder() }, "team");
  expect(memory.list()).toEqual([]);
});

test("a git URL installs a ref, and upgrades to another", async () => {
  const { context, read } = setUp();
  const repository = repositoryWith({
    "manifest.yml": "name: team\nversion: 1",
    "a.md": "1",
    "README.md": "",
  });
  git(repository, "tag", "v1");
  writeFiles(repository, { "a.md": "2" });
  commitAll(repository);
  expect((await install(context, `file://${repository}#v1`)).memories).toEqual({
    "a.md": "installed",
  });
  expect(read("a.md")).toBe("1");
  await upgrade(context, `file://${repository}`);
  expect(read("a.md")).toBe("2");
  await expect(upgrade(context, `file://${repository}#none`)).rejects.toThrow("Could not get");
});

test.each(["out.zip", "out.tar.gz", "out.tar", "out"])(
  "what is built as %s installs elsewhere",
  async (out) => {
    const from = setUp({ "tips.qwen3.md": "overlay" });
    const long = "é".repeat(70);
    for (const [name, description] of [["tips", "Some: tips"], ["tips.v2"], [long]]) {
      await from.memory.write({ name, scope: "system", content: name, description });
    }
    await install(from.context, bundleFolder({ "theirs.md": "t" }));
    const built = build(from.context, { name: "mine", out });
    expect(built.lines[0]).toContain("Left out theirs");
    expect(() => build(from.context, { name: "mine", out })).toThrow("exists");
    const to = setUp();
    await install(to.context, built.out);
    expect(to.memory.list()).toMatchObject([
      { name: "tips", description: "Some: tips", overlays: ["qwen3"] },
      { name: "tips.v2", indexed: true },
      { name: long },
    ]);
  },
);

test("building an installed bundle carries its rules and plugin", async () => {
  const [from, to] = [setUp(), setUp()];
  const files = { "a.md": "a", "p.mjs": "1", "guardrails/r.yml": "", "scripts/run": "" };
  await install(
    from.context,
    bundleFolder(files, "plugin: {file: p.mjs}\nscripts: [run]\nsettings: {n: integer}"),
  );
  await install(to.context, build(from.context, { name: "team" }).out);
  expect(states(to.context)).toEqual(states(from.context));
  expect(installedPlugins(to.context.paths)).toMatchObject([
    { sha256: sha("1"), settings: { n: "integer" } },
  ]);
});

test("an archive of a folder, saved on Windows or a Mac, installs", async () => {
  const { context, memory } = setUp();
  const files = Object.entries(bundleFiles({ "a.md": "one\ntwo\n" }));
  const saved = files.map(([name, text]) => [
    `team\\${name}`,
    Buffer.from(`\ufeff${text.replaceAll("\n", "\r\n")}`),
  ]);
  writeFiles(context.dir, {
    "B.ZIP": zipSync({ ...Object.fromEntries(saved), "__MACOSX/team/._a.md": Buffer.from("") }),
  });
  await install(context, "B.ZIP");
  expect(memory.read("a").text).toBe("one\ntwo\n");
});

test("links, escapes, oversized and broken archives are refused", async () => {
  const { context, home } = setUp();
  const manifest = Buffer.from("name: team\nversion: 1");
  const linked = scratchFolder({ "manifest.yml": manifest });
  fs.symlinkSync(join(scratchFolder({ secret: "s" }), "secret"), join(linked, "a.md"));
  execFileSync("tar", ["-czf", join(context.dir, "link.tgz"), "-C", linked, "."]);
  const escaping = new Map([["../a.md", manifest]]);
  const huge = Buffer.alloc(33 * 2 ** 20);
  writeFiles(context.dir, {
    "link.zip": zipSync({
      "manifest.yml": manifest,
      "a.md": [Buffer.from("../x"), { os: 3, attrs: 0o120777 << 16 }],
    }),
    "escape.zip": packArchive(".zip", escaping),
    "escape.tgz": packArchive(".tgz", escaping),
    "huge.zip": zipSync({ "a.md": huge }, { level: 1 }),
    "huge.tgz": gzipSync(huge),
    "broken.tar": packArchive(".tar", new Map([["a.md", Buffer.alloc(2000)]])).subarray(0, 1000),
    "broken.zip": zipSync({ "manifest.yml": manifest }).subarray(0, 60),
    "broken.tgz": "",
  });
  const sentences = {
    link: "is a link",
    escape: "leaves the bundle",
    huge: "at most",
    broken: "not a whole",
  };
  for (const name of fs.readdirSync(context.dir)) {
    await expect(install(context, name), name).rejects.toThrow(sentences[name.split(".")[0]]);
  }
  await expect(install(context, linked)).rejects.toThrow("is a link");
  expect(fs.readdirSync(home)).toEqual([]);
});

test.each([
  [">= 0.75", true],
  [">= 0.9, < 0.100", false],
  ["~> 0.100", true],
  ["~> 0.102.0", false],
  ["0.103", true],
  ["soon", undefined],
])("0.103.0 meets %s: %s", (requirement, met) => {
  expect(satisfies("0.103.0", requirement)).toBe(met);
});

test("a lower version is called a downgrade", async () => {
  const { context } = setUp();
  await install(context, bundleFolder({ "a.md": "a" }, "", '"1.11"'));
  const { lines } = await upgrade(context, bundleFolder({ "a.md": "b" }, "", '"1.2"'));
  expect(lines[0]).toContain("Downgraded team from 1.11 to 1.2");
});
