import { execFile } from "node:child_process";
import { createHash } from "node:crypto";
import * as fs from "node:fs";
import { basename, join } from "node:path";
import { promisify } from "node:util";
import { buildSync } from "esbuild";
import { expect, test } from "vitest";
import { pathsFor } from "../../api/config/paths.ts";
import { getProjectKey } from "../../api/memory/folders.ts";
import { Memory } from "../../api/memory/memory.ts";
import { matchesModel } from "../../api/memory/model-note.ts";
import { contentsOf, git, repositoryWith, scratchFolder, writeFiles } from "../support/folders.ts";

const model = { id: "Acme/X-2.5" };

function setUp(system = {}, project = {}, options = {}) {
  const home = scratchFolder();
  const dir = scratchFolder();
  const memory = new Memory(pathsFor({ HOME: home }), dir, options);
  const root = memory.folder("system").path;
  writeFiles(root, system);
  writeFiles(memory.folder("project").path, project);
  const index = () =>
    fs.readFileSync(join(root, "index.md"), "utf8").replace(/\d{4}-\d\d-\d\d/g, "DATE");
  return { home, dir, memory, root, index };
}

test("a project is its repository, from any worktree, subfolder or link", () => {
  const main = repositoryWith({ "sub/a": "" });
  const other = scratchFolder();
  git(main, "worktree", "add", "-q", join(other, "tree"));
  fs.symlinkSync(join(main, "sub"), join(other, "link"));
  const key = `${basename(main)}_${createHash("md5").update(main).digest("hex").slice(0, 8)}`;
  for (const dir of [main, join(main, "sub"), join(other, "tree/sub"), join(other, "link")]) {
    expect(getProjectKey(dir, other)).toBe(key);
  }
});

test("outside git a project is its marker's id, unless that is at home or is no plain name", () => {
  const marked = scratchFolder({
    ".chi/project.yml": "\ufeff# chi\r\nid: notes-0a1b2c3d\r\n",
    "sub/a": "",
  });
  expect(getProjectKey(join(marked, "sub"), scratchFolder())).toBe("notes-0a1b2c3d");
  expect(getProjectKey(join(marked, "sub"), marked)).toMatch(/^sub_[0-9a-f]{8}$/);
  writeFiles(marked, { ".chi/project.yml": "id: ../../x\n" });
  expect(getProjectKey(join(marked, "sub"), scratchFolder())).toMatch(`${basename(marked)}_`);
});

test("without memories the prompt is empty, and reading creates nothing", async () => {
  const { memory, home, dir } = setUp();
  expect(memory.prompt(model)).toEqual({ text: "", preloaded: [], warnings: [] });
  expect(memory.list()).toEqual([]);
  expect(memory.read("").text).toContain("None yet.");
  await memory.refreshFile(join(dir, "README.md"));
  await expect(memory.write({ name: "a", scope: "system", description: "d" })).rejects.toThrow(
    "no system memory",
  );
  expect(fs.readdirSync(home)).toEqual([]);
});

test("a write saves the file and its index line; a description alone changes only the line", async () => {
  const { memory, index } = setUp();
  await memory.write({
    name: "notes.md",
    scope: "system",
    content: "café",
    description: " two\nlines $& ",
  });
  expect(index()).toBe("# Memory Index\n\n- **notes** · system · DATE · 5 — two lines $&\n");
  await memory.write({ name: "notes", scope: "system", content: "tea" });
  expect(index()).toContain("· 3 — two lines $&\n");
  await memory.write({ name: "notes", scope: "system", description: "drinks" });
  expect(index()).toContain("· 3 — drinks\n");
  expect(memory.read("notes")).toEqual({ text: "tea", used: ["notes"] });
});

test("a hand-edited index keeps what the user wrote", async () => {
  const before = [
    "\ufeff# Mine",
    "- **a** matters most",
    "- **a** · system · 2020-01-01 · 9 · from team · pinned — first — really",
    "",
    "",
    "-\u00a0**b**\u00a0: old style",
    "  a note below",
  ];
  const { memory, index } = setUp({ "index.md": before.join("\r\n") });
  for (const name of ["a", "b", "c"]) await memory.write({ name, scope: "system", content: "x" });
  expect(index().split("\r\n")).toEqual([
    ...before
      .with(2, "- **a** · system · DATE · 1 · from team · pinned — first — really")
      .with(5, "- **b** · system · DATE · 1 — old style"),
    "- **c** · system · DATE · 1",
    "",
  ]);
});

test("a comma list reads the project first and reports what is missing or muted", () => {
  const system = { "a.md": "system a", "b.md": "system b", "hush.md": "", "hush.x.md": "" };
  const { memory } = setUp(system, { "a.md": "project a" }, { muted: ["project/hush"] });
  const { text, used } = memory.read("a, b,,none,hush");
  expect(text).toMatch(
    /^project a\n\n---\n\nsystem b\n\n---\n\nError: .* none\..*\n\n---\n\nError: .*hush is muted/,
  );
  expect(used).toEqual(["a", "b"]);
  expect([memory.read("system/a").text, memory.read("a", { scope: "system" }).text]).toEqual([
    "system a",
    "system a",
  ]);
  for (const name of ["hush", "hush.md", "hush.x"])
    expect(() => memory.read(name)).toThrow("muted");
  expect(memory.read("index").text + memory.read("").text).not.toContain("hush");
});

test("an overlay is read only by its model, with the alias as a fallback, and is never indexed", async () => {
  const { memory, index, root } = setUp({ "tips.fast.md": "alias" });
  const overlay = { name: "tips", scope: "system", content: "own", currentModelOnly: true };
  await expect(memory.write(overlay, model)).rejects.toThrow("Write its content first");
  await memory.write({ name: "tips", scope: "system", content: "base" });
  const read = (as) => memory.read("tips", { model: as }).text;
  expect(read({ ...model, alias: "fast" })).toBe(
    "base\n\n---\n\nModel-specific guidance (fast):\nalias",
  );
  await memory.write(overlay, model);
  await memory.refreshFile(join(root, "tips.acme-x-2-5.md"));
  expect(read({ ...model, alias: "fast" })).toBe(
    "base\n\n---\n\nModel-specific guidance (acme-x-2-5):\nown",
  );
  expect(read({ id: "other" })).toBe("base");
  expect(index()).not.toContain("acme");
  expect(memory.list()).toMatchObject([
    { name: "tips", overlays: ["acme-x-2-5", "fast"], indexed: true },
  ]);
});

test("removal moves a memory and its overlays to the trash, but not a dotted memory", async () => {
  const { memory, index, root } = setUp({ "a.qwen.md": "overlay" }, { "a.md": "project" });
  for (const name of ["a", "a.v2"]) await memory.write({ name, scope: "system", content: name });
  await expect(memory.remove("a")).rejects.toThrow("both scopes");
  await memory.write({ name: "a", scope: "system", remove: true });
  await memory.remove("a");
  const trashed = Object.entries(contentsOf(join(root, ".bundles/.trash"))).filter(([path]) =>
    path.endsWith(".md"),
  );
  expect(trashed.map(([, file]) => file.split(" ").at(-1)).sort()).toEqual([
    "a",
    "overlay",
    "project",
  ]);
  expect(index()).toBe("# Memory Index\n\n- **a.v2** · system · DATE · 4\n");
});

test.each([
  "../x",
  "a/b",
  "/tmp/x",
  "a\\b",
  "..",
  ".bundles",
  "a\nb",
  "a\0",
  "",
  "Index",
  "x".repeat(300),
])("the name %j is refused", async (name) => {
  const { memory, home } = setUp();
  await expect(memory.write({ name, scope: "project", content: "x" })).rejects.toThrow(
    "memory name",
  );
  await expect(memory.remove(name)).rejects.toThrow("memory name");
  expect(() => memory.find(name)).toThrow("memory name");
  expect(fs.readdirSync(home)).toEqual([]);
});

test.each([
  [{}, "Give content"],
  [{ content: "x", remove: true }, "only a name and a scope"],
  [{ content: "x", description: "d".repeat(201) }, "at most 200"],
  [{ content: "x".repeat(2 ** 20 + 1) }, "at most 1 MiB"],
  [{ name: "model_notes_a", content: "x" }, "first line"],
  [{ name: "index", remove: true }, "cannot be removed"],
])("a mistaken write is refused (%#)", async (fields, sentence) => {
  await expect(setUp().memory.write({ name: "a", scope: "system", ...fields })).rejects.toThrow(
    sentence,
  );
});

test("an index that is replaced goes to the trash", async () => {
  const { memory, index } = setUp({ "index.md": "- **a** — the only copy of this" });
  const { message } = await memory.write({ name: "index", scope: "system", content: "new" });
  expect([index(), fs.readFileSync(message.split("trash: ")[1], "utf8")]).toEqual([
    "new",
    "- **a** — the only copy of this",
  ]);
});

test("the write that takes an index over its limit is warned, once", async () => {
  const { memory } = setUp({}, {}, { indexWarnTokens: 20 });
  const warned = [];
  for (const name of ["a", "b", "c"]) {
    warned.push(
      (await memory.write({ name, scope: "project", content: "x" })).message.includes(
        "index_warn_tokens",
      ),
    );
  }
  expect(warned).toEqual([false, true, false]);
});

test("a file tool's write refreshes the line of a memory, and of nothing else", async () => {
  const { memory, root, index } = setUp({
    "a.md": "12345",
    "a.k.md": "",
    "projects/other/b.md": "",
  });
  for (const path of ["a.md", "index.md", "projects/other/b.md"])
    await memory.refreshFile(join(root, path));
  expect(index()).toBe("# Memory Index\n\n- **a** · system · DATE · 5\n");
  expect(
    ["a.md", "a.k.md", "index.md"].map((path) => memory.findNameByPath(join(root, path))),
  ).toEqual(["a", "a", undefined]);
});

test("the prompt has the identity, matching notes, indexes and preloads, in any encoding", () => {
  const lines = ["identity", "hush", "model_notes_acme", "model_notes_small", "style"].map(
    (name) => `- **${name}**`,
  );
  const system = {
    "index.md": Buffer.from(`\ufeff${lines.join("\r\n")}`, "utf16le"),
    "identity.md": "I am chi.\n",
    "identity.acme-x-2-5.md": "Be brief.",
    "model_notes_acme.md": "\ufeff\r\nModels: other | acme*\r\nAct early.\r\n",
    "model_notes_small.md": "models: small\nGo slowly.",
    "model_notes_bad.md": "no first line",
    "hush.md": "secret",
    "style.md": Buffer.from("caf\xe9", "latin1"),
  };
  const { memory } = setUp(system, { "todo.md": "" }, { muted: ["hush"] });
  const prompt = memory.prompt(model, ["style", "system/style", "hush", "identity", "none"]);
  expect(prompt.text.split("\n\n")).toEqual([
    "Identity:\nI am chi.",
    "---",
    "Model-specific guidance (acme-x-2-5):\nBe brief.",
    "Model notes (model_notes_acme):\nAct early.",
    "System memories:\n- **identity**\n- **style**",
    "Project memories:\n- **todo**",
    "Memory style:\ncafé",
  ]);
  expect(prompt.preloaded).toEqual(["style", "identity"]);
  expect(prompt.warnings).toEqual([
    expect.stringContaining("model_notes_bad"),
    expect.stringContaining("none"),
  ]);
});

test.each([
  ["*x-2*", true],
  ["acme-x-2-?", true],
  ["{other,ACME}/*", true],
  ["x-2*", true],
  ["acme", false],
  ["acme/x-2.5(", false],
  ["small", false],
])("the pattern %s matches Acme/X-2.5: %s", (pattern, matches) => {
  expect(matchesModel([pattern], model)).toBe(matches);
});

test("processes that write at once lose nothing", async () => {
  const { memory, home, dir } = setUp();
  const contents = `
    import { pathsFor } from "./api/config/paths.ts";
    import { Memory } from "./api/memory/memory.ts";
    const [home, dir, who] = process.argv.slice(2);
    const memory = new Memory(pathsFor({ HOME: home }), dir);
    process.stdin.on("data", async () => {
      for (let n = 0; n < 40; n++) await memory.write({ name: who + n, scope: "project", content: who, description: who });
    });
    console.log("ready");`;
  const outfile = join(dir, "writer.cjs");
  buildSync({
    stdin: { contents, resolveDir: "." },
    outfile,
    bundle: true,
    platform: "node",
    packages: "external",
  });
  const env = { NODE_PATH: join(process.cwd(), "node_modules") };
  const runs = ["a", "b", "c"].map((who) =>
    promisify(execFile)(process.execPath, [outfile, home, dir, who], { env }),
  );
  await Promise.all(
    runs.map((run) =>
      Promise.race([run, new Promise((ready) => run.child.stdout.once("data", ready))]),
    ),
  );
  for (const run of runs) run.child.stdin.end("go");
  await Promise.all(runs);
  const whole = memory.list().filter((entry) => entry.file && entry.description === entry.name[0]);
  expect(whole).toHaveLength(120);
});
