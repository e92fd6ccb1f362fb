import { readFileSync, truncateSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { Client } from "../support/client.ts";
import { test } from "../support/fixtures.ts";
import { install } from "../support/install.ts";

/** Notes each chunk that a process compiles, and whether V8 took its bytecode. */
const createWatcher = (path) => `
  const vm = require("node:vm");
  vm.Script = class extends vm.Script {
    constructor(source, options) {
      super(source, options);
      const line = JSON.stringify([options?.filename, this.cachedDataRejected]);
      require("node:fs").appendFileSync(${JSON.stringify(path)}, line + "\\n");
    }
  };`;

function watchChunks(home) {
  const path = home.write("../chunks.jsonl", "");
  home.env.NODE_OPTIONS = `--require ${home.write("../watcher.cjs", createWatcher(path))}`;
  return () =>
    home
      .read(path)
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line));
}

test("a server and its worker use their bytecode, also once they have tuned V8", async ({
  home,
}) => {
  const readChunks = watchChunks(home);
  const { url, token } = await home.serve();
  const api = new Client(url, token, home.dir);

  expect((await api.ask(await api.create(), "hi")).status).toBe("answered");

  const chunks = readChunks();
  expect(chunks).toContainEqual(["chi:api/http/handlers/turns.ts", false]);
  expect(chunks).toContainEqual(["chi:api/models/generation/generate.ts", false]);
  expect(chunks.filter(([, wasRejected]) => wasRejected)).toEqual([]);
});

test("a command loads only the code that it runs", async ({ home }) => {
  const readChunks = watchChunks(home);

  expect((await home.run(["sessions", "list"])).code).toBe(0);

  const names = readChunks().map(([name]) => name);
  expect(names).toContain("chi:api/service/list-sessions.ts");
  for (const unused of [
    "cli/commands/send.ts",
    "api/http/app.ts",
    "api/service/remove-session.ts",
  ]) {
    expect(names).not.toContain(`chi:${unused}`);
  }
});

test("a command runs from its source where the bytecode is cut short", async ({ home }) => {
  const dist = join(install(home, "0.1.0"), "dist");
  const place = /"cli\/main\.ts":(\[[\d,]+\])/.exec(readFileSync(join(dist, "chi.cjs"), "utf8"));
  const [, , start, length] = JSON.parse(place?.[1] ?? "");
  truncateSync(join(dist, "chunks.cache"), start + Math.floor(length / 2));

  expect((await home.run(["sessions", "list"])).code).toBe(0);
});

test("every chunk that the build refers to is in it", () => {
  const source = readFileSync("dist/chunks.txt", "utf8").replaceAll("\\\n", "");
  const launcher = readFileSync("dist/chi.cjs", "utf8").replaceAll("\\\n", "");

  const names = [...source.matchAll(/(?:Chunk|=\s*require)\(\s*"([^"]+\.[jt]s)"\)/g)].map(
    ([, name]) => name,
  );

  expect(names).toContain("api/http/handlers/turns.ts");
  expect([...new Set(names)].filter((name) => !launcher.includes(`"${name}":[`))).toEqual([]);
});
