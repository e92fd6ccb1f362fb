import * as fs from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { decodeText } from "../../api/base/text-file.ts";
import { install, uninstall, upgrade } from "../../api/bundles/bundles.ts";
import { pathsFor } from "../../api/config/paths.ts";
import { Memory } from "../../api/memory/memory.ts";
import { plainGitEnv, scratchFolder, writeFiles } from "../support/folders.ts";

const bytes = (text) => Buffer.from(text, "latin1");
const utf16 = (text) => Buffer.from(text, "utf16le");
const GREETING_1252 = "Gr\xfc\xdfe, \x84Spa\xdf\x93 f\xfcr M\xfcller\r\n";

/** Each stores ASCII lines, followed by one that decoding and encoding would spoil. */
const SAVED_AS = Object.entries({
  "Windows-1252": (text) => bytes(`${text}${GREETING_1252}`),
  "UTF-16LE": (text) => utf16(`\ufeff${text}Grüße \ud800\r\n`),
  "UTF-16BE": (text) => utf16(`\ufeff${text}Grüße\r\n`).swap16(),
  "UTF-16 with no mark": (text) => utf16(`${text}Grüße\r\n`),
  "damaged UTF-8": (text) => bytes(`${text}Gr\xc3\xbc\xc3\x9fe f\xc3\xbcr M\xc3\xbcller \xff\n`),
});

function setUp(files = {}) {
  const paths = pathsFor({ HOME: scratchFolder() });
  const context = { paths, dir: scratchFolder(), env: plainGitEnv };
  const memory = new Memory(paths, context.dir);
  const root = memory.folder("system").path;
  writeFiles(root, files);
  return { context, memory, root, read: (file) => fs.readFileSync(join(root, file)) };
}

const createBundle = (text, description = "Für alle") =>
  scratchFolder({
    "a.md": text,
    "manifest.yml": `name: team\nversion: 1\nfiles: {a.md: {description: ${description}}}`,
  });
const readCopy = (message) => fs.readFileSync(/The old file is kept: (.*)/.exec(message)[1]);

test.each(SAVED_AS)("an index in %s keeps its bytes through every change", async (_, save) => {
  const index = save("# Mine\r\n\n");
  const { context, memory, read } = setUp({ "index.md": index });

  await memory.write({ name: "b", scope: "system", content: "b", description: "Café €" });
  await install(context, createBundle("a"));
  expect(read("index.md").subarray(0, index.length)).toEqual(index);
  expect(memory.list().map((entry) => entry.description)).toEqual(["Für alle", "Café €"]);

  await uninstall(context, "team");
  await memory.remove("b");
  expect(read("index.md")).toEqual(index);
});

test.each(SAVED_AS)(
  "a merge into a memory in %s changes the bundle's lines alone",
  async (_, save) => {
    const { context, root, read } = setUp();
    await install(context, createBundle("one\ntwo\nthree\n"));
    writeFiles(root, { "a.md": save("one\r\ntwo\r\nthree\r\n") });

    const { memories } = await upgrade(context, createBundle("ONE\ntwo\nthree\n"));
    expect(memories).toEqual({ "a.md": "merged" });
    expect(read("a.md")).toEqual(save("ONE\r\ntwo\r\nthree\r\n"));
  },
);

test("a refreshed line keeps the damaged bytes of its description", async () => {
  const description = bytes("f\xc3\xbcr M\xc3\xbcller \xff\n");
  const index = Buffer.concat([Buffer.from("- **a** · system · 1 — "), description]);
  const { memory, read } = setUp({ "index.md": index });

  await memory.write({ name: "a", scope: "system", content: "12345" });
  expect(read("index.md").toString()).toContain(" · 5 — ");
  expect(read("index.md").subarray(-description.length)).toEqual(description);
});

test("an index that cannot hold the new text becomes UTF-8, and the old one is kept", async () => {
  const index = bytes("Caf\xe9\r\n");
  const request = { name: "a", scope: "system", content: "a", description: "日本語" };
  const changes = [
    async ({ memory }) => (await memory.write(request)).message,
    async ({ context }) => (await install(context, createBundle("a", "日本語"))).lines.join("\n"),
  ];

  for (const change of changes) {
    const home = setUp({ "index.md": index });
    expect(readCopy(await change(home))).toEqual(index);
    expect(decodeText(home.read("index.md"))).toMatch(/^Café\n.* — 日本語\n$/);
  }
});

test("replacing a memory that is not UTF-8 keeps the old one", async () => {
  const { memory, read } = setUp({ "a.md": bytes(GREETING_1252) });
  const { message } = await memory.write({ name: "a", scope: "system", content: "Grüße" });

  expect(readCopy(message)).toEqual(bytes(GREETING_1252));
  expect(read("a.md").toString()).toBe("Grüße");
});
