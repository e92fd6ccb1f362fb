import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { expect } from "vitest";
import { test } from "../support/fixtures.ts";

const LAB = "remotes:\r\n  lab:\r\n    url: http://127.0.0.1:1\r\n";
const ADD_BOX = ["remote", "add", "box", "https://127.0.0.1:2", "--no-check"];
const WINDOWS_1252 = Buffer.from(`# Gr\xfc\xdfe\r\n${LAB}`, "latin1");

function saveRemotes(home, bytes) {
  const file = `${home.configDir}/remotes.yml`;
  mkdirSync(home.configDir, { recursive: true });
  writeFileSync(file, bytes);
  return file;
}

test("remotes.yml keeps its bytes when a remote is added and removed", async ({ home }) => {
  const utf16 = Buffer.from(`\ufeff# Grüße\r\n${LAB}`, "utf16le");
  const damaged = Buffer.from(`# Gr\xc3\xbc\xc3\x9fe \xff\r\n${LAB}`, "latin1");

  for (const bytes of [WINDOWS_1252, utf16, damaged]) {
    const file = saveRemotes(home, bytes);
    expect((await home.run(ADD_BOX)).code).toBe(0);
    expect((await home.run(["remote", "rm", "box"])).code).toBe(0);
    expect(readFileSync(file)).toEqual(bytes);
  }
});

test("a remote that the file's encoding cannot hold is refused", async ({ home }) => {
  const file = saveRemotes(home, WINDOWS_1252);
  const { code, stderr } = await home.run([...ADD_BOX, "--ca", "証明書.pem"]);

  expect([code, stderr]).toEqual([1, expect.stringContaining("Save it as UTF-8")]);
  expect(readFileSync(file)).toEqual(WINDOWS_1252);
});
