import { expect } from "vitest";
import { globTool } from "../../api/tools/glob.ts";
import { grepTool } from "../../api/tools/grep.ts";
import { test } from "./workspace.ts";

const lines = async (ws, tool, args, options) =>
  (await ws.call(tool, args, options)).text.split("\n");
const KEY = `-----BEGIN OPENSSH PRIVATE KEY-----\n${"A".repeat(64)}\nneedle\n`;

function project(ws) {
  ws.put(".gitignore", "build/\n*.gen.ts\n");
  const names = [
    "a.ts",
    "src/b.ts",
    "src/c.py",
    ".github/ci.yml",
    "app/(shop)/[id].tsx",
    "build/d.ts",
    "e.gen.ts",
    ".git/x",
  ];
  for (const name of names) ws.put(name, "hay\nneedle\n");
}

test.for([
  [{ pattern: "*.ts" }, ["a.ts", "src/b.ts"]],
  [
    { pattern: "**/*" },
    [".github/ci.yml", ".gitignore", "a.ts", "app/(shop)/[id].tsx", "src/b.ts", "src/c.py"],
  ],
  [{ pattern: "./*.ts" }, ["a.ts"]],
  [{ pattern: "src/*.{ts,py}" }, ["src/b.ts", "src/c.py"]],
  [{ pattern: "{*.py,*.a,*.b,*.c,*.d,*.e}" }, ["src/c.py"]],
  [{ pattern: "*.py, *.yml" }, [".github/ci.yml", "src/c.py"]],
  [{ pattern: "src/" }, ["src/b.ts", "src/c.py"]],
  [{ pattern: "app/(shop)/[id].tsx" }, ["app/(shop)/[id].tsx"]],
  [{ pattern: "*", path: "build" }, ["build/d.ts"]],
  [{ pattern: "../*.ts", path: "src" }, ["a.ts"]],
  [{ pattern: "*.rs" }, [expect.stringContaining("No files match")]],
])("glob %j", async ([args, found], { ws }) => {
  project(ws);
  expect(await lines(ws, globTool, args)).toEqual(found);
});

test("glob takes an absolute pattern", async ({ ws }) => {
  project(ws);
  expect(await lines(ws, globTool, { pattern: `${ws.dir}/src/*.py` })).toEqual(["src/c.py"]);
});

test.for([
  [{}, [".github/ci.yml", "a.ts", "app/(shop)/[id].tsx", "src/b.ts", "src/c.py"]],
  [{ glob: "*.ts" }, ["a.ts", "src/b.ts"]],
  [{ glob: "!*.ts", path: "src" }, ["src/c.py"]],
  [{ path: "e.gen.ts" }, ["e.gen.ts"]],
  [{ pattern: "(?<=N)EE", ignore_case: true, path: "build" }, ["build/d.ts"]],
])("grep %j", async ([args, files], { ws }) => {
  project(ws);
  expect(await lines(ws, grepTool, { pattern: "ne+dle", ...args })).toEqual(
    files.map((name) => `${name}:2:needle`),
  );
});

test("grep takes a broken regex as plain text, and a flag as a pattern", async ({ ws }) => {
  ws.put("f", "call(x\n--files\n");
  expect(await lines(ws, grepTool, { pattern: "call(" })).toEqual([
    expect.stringContaining("plain text"),
    "f:1:call(x",
  ]);
  expect(await lines(ws, grepTool, { pattern: "--files" })).toEqual(["f:2:--files"]);
});

test("grep finds line ends in CRLF files, and text that spans lines", async ({ ws }) => {
  ws.put("crlf", "\ufeffend\r\n");
  ws.put("lf", "a\nb\n");
  expect(await lines(ws, grepTool, { pattern: "^end$" })).toEqual(["crlf:1:end"]);
  for (const pattern of ["a\nb", "a\\nb"])
    expect(await lines(ws, grepTool, { pattern })).toEqual(["lf:1:a", "lf:2:b"]);
});

test.for([
  [".env", "needle\n"],
  ["api/.env.production", "needle\n"],
  ["tls/server.KEY", "needle\n"],
  ["id_ed25519", "needle\n"],
  ["deploy", KEY],
  ["account.json", `${JSON.stringify({ private_key: KEY })}\n`],
])("grep shows %s only when it is named", async ([path, content], { ws }) => {
  ws.put(path, content);
  for (const glob of [undefined, "*", path]) {
    const search = (pattern) => lines(ws, grepTool, { pattern, glob });
    expect(await search("needle")).toEqual(await search("absent"));
  }
  expect((await ws.call(grepTool, { pattern: "needle", path })).text).toContain("needle");
});

test("grep hides secrets behind a linked folder and chi's own, but not samples", async ({ ws }) => {
  for (const name of [
    ".ssh/work",
    ".local/state/chi/token",
    ".config/samagotchi/config.yml",
    ".env.example",
  ]) {
    ws.put(`../home/${name}`, "needle\n");
  }
  ws.sh("ln -s ~/.ssh keys");
  expect((await ws.call(grepTool, { pattern: "needle", path: "keys" })).text).toContain(
    "No matches",
  );
  expect(await lines(ws, grepTool, { pattern: "needle", path: "~" })).toEqual([
    `${ws.home}/.env.example:1:needle`,
  ]);
});

test("odd names, FIFOs, link loops, binary files and huge lines give a short result", async ({
  ws,
}) => {
  for (const name of ["-", "-rf", "a:1:b", "new\nline"]) ws.put(name, "needle\n");
  ws.put("binary", "\0needle\n");
  ws.put("late-binary", `needle\n${"x\n".repeat(200_000)}\0`);
  ws.sh("mkfifo fifo; ln -s . loop");
  const found = await lines(ws, grepTool, { pattern: "needle" });
  const names = ['"new\\nline"', "-", "-rf", "a:1:b", "late-binary"];
  expect(found).toEqual(names.map((name) => `${name}:1:needle`));
  // Searched apart: a long line grows its thread's buffer, in which ripgrep would see the late NUL at once.
  ws.put("long", `pin${"x".repeat(2e6)}`);
  expect(await lines(ws, grepTool, { pattern: "pin" })).toEqual([
    expect.stringMatching(/^long:1:pinx{297} /),
  ]);
  expect(await lines(ws, grepTool, { pattern: "needle", path: "-" })).toEqual(["-:1:needle"]);
  expect(await lines(ws, grepTool, { pattern: "needle", path: "binary" })).toEqual([
    "binary: a binary file, which matches",
  ]);
  expect(await lines(ws, globTool, { pattern: "new*" })).toEqual(['"new\\nline"']);
  await expect(ws.call(grepTool, { pattern: "x", path: "fifo" })).rejects.toThrow("named pipe");
  for (const pattern of ["*a*a*a*a*a*a*b", "*{a,b}".repeat(7)]) {
    await expect(ws.call(globTool, { pattern })).rejects.toThrow("fewer stars");
  }
});

test("too many results are cut, and say so", async ({ ws }) => {
  ws.sh("seq 5000 >numbers; seq 1100 | xargs touch");
  const matches = await lines(ws, grepTool, { pattern: "." });
  expect([matches.length, matches.at(-1)]).toEqual([201, expect.stringContaining("more matches")]);
  const files = await lines(ws, globTool, { pattern: "*" });
  expect([files.length, files.at(-1)]).toEqual([1001, expect.stringContaining("More files match")]);
});

test("a cancelled search stops", async ({ ws }) => {
  await expect(
    ws.call(grepTool, { pattern: "x" }, { signal: AbortSignal.abort() }),
  ).rejects.toThrow("aborted");
});

test("grep takes a list of globs, and GNU's alternation where no line has a bar", async ({
  ws,
}) => {
  project(ws);
  expect(await lines(ws, grepTool, { pattern: "needle\\|pin", glob: "*.py,*.yml" })).toEqual([
    expect.stringContaining('taken as "or"'),
    ".github/ci.yml:2:needle",
    "src/c.py:2:needle",
  ]);
  expect(await lines(ws, grepTool, { pattern: "x \\|\\| y" })).toEqual([
    expect.stringContaining("No matches"),
  ]);
  ws.put("bar", "needle|pin\n");
  expect(await lines(ws, grepTool, { pattern: "needle\\|pin" })).toEqual(["bar:1:needle|pin"]);
});

const FOUND_BOTH_WAYS = [["a.ts"], ["a.ts:1:needle"]];
const searchBothWays = async (ws, glob, options) => [
  await lines(ws, globTool, { pattern: glob }, options),
  await lines(ws, grepTool, { pattern: "needle", glob }, options),
];

test.for([
  [
    "a repository below one that ignores all",
    "cd ..; git init -q; echo '*' >.gitignore; git init -q project",
  ],
  ["a folder below a repository that ignores all", "cd ..; git init -q; echo '*' >.gitignore"],
  [
    "a repository below one that ignores some",
    "touch b; cd ..; git init -q; echo '*.ts' >.gitignore; git init -q project",
  ],
  [
    "a file that is ignored but tracked",
    "git init -q; git add a.ts; echo '*.ts' >.gitignore; cp a.ts b.ts",
  ],
  ["a file that only another program's list ignores", "echo a.ts >.ignore"],
])("a search finds what git would: %s", async ([, setUp], { ws }) => {
  ws.put("a.ts", "needle\n");
  ws.sh(setUp);
  expect(await searchBothWays(ws, "*.ts")).toEqual(FOUND_BOTH_WAYS);
});

test("a pattern may start with a folder that is a link or is ignored", async ({ ws }) => {
  for (const name of ["../elsewhere/x/a.md", "build/x/a.md"]) ws.put(name, "needle\n");
  ws.sh("ln -s ../elsewhere shared; echo build >.gitignore");

  for (const folder of ["shared", "build"]) {
    const name = `${folder}/x/a.md`;
    expect(await searchBothWays(ws, `${folder}/**/*.md`)).toEqual([[name], [`${name}:1:needle`]]);
  }
  expect(await searchBothWays(ws, "shard/*.md")).toEqual([
    [expect.stringContaining('Did you mean "shared"?')],
    [expect.stringContaining("No matches")],
  ]);
});

test("the folder names of web frameworks work in a pattern", async ({ ws }) => {
  const names = [
    "[id]",
    "[...slug]",
    "[[...slug]]",
    "[[lang]]",
    "[post-id]",
    "[id=int]",
    "(..)photo",
  ];
  names.push("@modal", "$id", "{-$lang}", "+page", "[x+2e]well-known", "($lang)._index", "[a]-[b]");
  for (const name of names) ws.put(`app/${name}/page.tsx`, "");

  for (const name of names) {
    for (const pattern of [`app/${name}/*.tsx`, `**/${name}/page.{ts,tsx}`]) {
      expect(await lines(ws, globTool, { pattern })).toEqual([`app/${name}/page.tsx`]);
    }
  }
});

test("a match far into a line is shown with the text around it", async ({ ws }) => {
  ws.put(
    "min.js",
    `\ufefffirst\n${"é".repeat(1200)}needle${"y".repeat(5000)}\n${"x".repeat(900)}needle\r\n`,
  );

  expect(await lines(ws, grepTool, { pattern: "needle" })).toEqual([
    expect.stringMatching(/^min\.js:2:\[column 2401\] …é{50}needley{194}…$/),
    expect.stringMatching(/^min\.js:3:\[column 901\] …x{100}needle$/),
  ]);
});

test.for([
  [{ context: 1 }, "f-2-2 f:3:3 f-4-4 -- f-7-7 f:8:8 f-9-9"],
  [{ "-C": "2" }, "f-1-1 f-2-2 f:3:3 f-4-4 f-5-5 f-6-6 f-7-7 f:8:8 f-9-9"],
  [{ "-A": 1 }, "f:3:3 f-4-4 -- f:8:8 f-9-9"],
  [{ context: 0 }, "f:3:3 f:8:8"],
])("grep shows the lines around a match with %j", async ([args, found], { ws }) => {
  ws.sh("seq 9 >f");
  expect(await lines(ws, grepTool, { pattern: "3|8", ...args })).toEqual(found.split(" "));
});
