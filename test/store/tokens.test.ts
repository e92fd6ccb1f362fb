import { execFile } from "node:child_process";
import { chmodSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import fc from "fast-check";
import { expect, onTestFinished, test } from "vitest";
import { Refusal } from "../../api/contract/refusal.ts";
import { readTokenFile } from "../../api/store/token-file.ts";
import { Tokens } from "../../api/store/tokens.ts";
import { script, tempFolder } from "../config/home.ts";

const nextChange = (tokens) =>
  new Promise((resolve) => onTestFinished(tokens.watch(() => resolve(undefined))));

test("the main token is made once, privately, and is an admin", () => {
  const state = tempFolder();
  chmodSync(state, 0o755);
  const token = new Tokens(state).main();
  const tokens = new Tokens(state);
  expect(tokens.main()).toBe(token);
  expect(tokens.identify(token)).toMatchObject({ name: "main", scope: "admin" });
  for (const wrong of ["", token.slice(0, -1), `${token}0`])
    expect(tokens.identify(wrong)).toBeUndefined();
  expect([state, join(state, "token")].map((path) => statSync(path).mode & 0o777)).toEqual([
    0o700, 0o600,
  ]);
  expect(readdirSync(state)).toEqual(["token"]);
});

test("racing processes agree on the main token and lose no named one", async () => {
  const state = join(tempFolder(), "chi");
  const racer = script(`import { Tokens } from "./api/store/tokens.ts";
    const tokens = new Tokens(process.argv[2]);
    const main = tokens.main();
    Promise.all([1, 2, 3, 4, 5].map((n) => tokens.create(process.pid + "-" + n, "read")))
      .then((named) => console.log(JSON.stringify({ main, named })));`);
  const runs = await Promise.all(
    [1, 2, 3, 4].map(() => promisify(execFile)(process.execPath, [racer, state])),
  );
  const tokens = new Tokens(state);
  for (const { main, named } of runs.map(({ stdout }) => JSON.parse(stdout))) {
    expect(main).toBe(tokens.main());
    expect(named.map((token) => tokens.identify(token)?.scope)).toEqual(Array(5).fill("read"));
  }
});

test("a named token is stored hashed, and its revocation is seen at once", async () => {
  const state = tempFolder();
  const [server, cli] = [new Tokens(state), new Tokens(state)];
  expect(server.list()).toEqual([]);
  const token = await cli.create("ci", "send");
  const { id } = server.identify(token);
  expect(server.list()).toEqual([{ name: "ci", scope: "send", created_at: expect.any(String) }]);
  const stored = readFileSync(join(state, "tokens.json"), "utf8");
  expect(stored).not.toContain(token.slice(4));
  expect(server.identify(JSON.parse(stored)[0].sha256)).toBeUndefined();
  expect(server.holds(id)).toBe(true);

  const changed = nextChange(server);
  await cli.revoke("ci");
  expect(server.identify(token)).toBeUndefined();
  await changed;
  await cli.create("ci", "admin");
  expect(server.holds(id)).toBe(false);
});

test("bad names and scopes are refused", async () => {
  const tokens = new Tokens(tempFolder());
  await tokens.create("ci", "read");
  for (const name of ["CI", "main"])
    await expect(tokens.create(name, "read")).rejects.toMatchObject({ code: "conflict" });
  for (const name of ["", "a b", "a\n"])
    await expect(tokens.create(name, "read")).rejects.toThrow("name is up to 64");
  await expect(tokens.create("x", "root")).rejects.toThrow("read, send, approve, admin");
  await expect(tokens.revoke("nope")).rejects.toMatchObject({ code: "not_found" });
  await expect(tokens.revoke("main")).rejects.toThrow("Replace it");
  expect(tokens.list()).toHaveLength(1);
});

test("a damaged list lets no named token in, spares the main one, and is not overwritten", async () => {
  const state = tempFolder();
  const tokens = new Tokens(state);
  const token = await tokens.create("ci", "read");
  writeFileSync(join(state, "tokens.json"), "[{");
  expect(tokens.identify(token)).toBeUndefined();
  expect(tokens.identify(tokens.main())?.name).toBe("main");
  await expect(tokens.create("x", "read")).rejects.toThrow("tokens.json is damaged");
  expect(readFileSync(join(state, "tokens.json"), "utf8")).toBe("[{");
});

test("a token file takes the main token's place, and can be replaced while in use", async () => {
  const [state, file] = [tempFolder(), join(tempFolder(), "token.txt")];
  const displaced = new Tokens(state).main();
  const tokens = new Tokens(state, file);
  expect(() => tokens.main()).toThrow(`${file} does not exist`);
  writeFileSync(file, "first");
  const { id } = tokens.identify("first");
  expect(tokens.identify(displaced)).toBeUndefined();
  const changed = nextChange(tokens);
  writeFileSync(file, "other");
  await changed;
  expect(tokens.holds(id)).toBe(false);
  expect(tokens.identify("other")?.scope).toBe("admin");
  writeFileSync(file, "\n");
  expect(tokens.identify("")).toBeUndefined();
  expect(() => tokens.main()).toThrow("is empty");
  rmSync(file);
  expect(tokens.identify("other")).toBeUndefined();
});

test.each([
  "\ufeffs3cret==\r\n",
  "\n\n  s3cret==\u00a0\n\n",
  "# for the box\n's3cret=='",
  "Bearer s3cret==",
  "s3cret==\u200b\n\x1a",
  Buffer.from("\ufeffs3cret==\r\n", "utf16le"),
])("a token file saved as %j works", (content) => {
  const file = join(tempFolder(), "token.txt");
  writeFileSync(file, content);
  expect(new Tokens(tempFolder(), file).main()).toBe("s3cret==");
});

test("any text gives a token that fits a header, or a refusal that does not quote it", () => {
  fc.assert(
    fc.property(
      fc.string({ unit: "binary-ascii" }),
      fc.string({ unit: "binary", maxLength: 2 }),
      (before, after) => {
        try {
          expect(readTokenFile(`${before}SECRET${after}`, "file")).toMatch(/^[!-~]+$/);
        } catch (error) {
          if (!(error instanceof Refusal)) throw error;
          expect(error.message).not.toContain("SECRET");
        }
      },
    ),
    { seed: 3, numRuns: 1000 },
  );
});
