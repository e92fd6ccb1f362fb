import { execFileSync } from "node:child_process";
import { once } from "node:events";
import * as fs from "node:fs";
import { request } from "node:http";
import { join } from "node:path";
import { expect } from "vitest";
import { Chi } from "../../../sdk/src/index.ts";
import { addRemote, refusal } from "../../cli/session-rig.ts";
import { eventually } from "../../support/chi.ts";
import { Client } from "../../support/client.ts";
import { test } from "../../support/fixtures.ts";
import { lacks } from "../../support/programs.ts";

const content = (id, path) => `/v1/sessions/${id}/files/content?path=${encodeURIComponent(path)}`;
const ALL_BYTES = Buffer.from(Array.from({ length: 300_000 }, (_, index) => index % 256));

/** An upload whose body the test writes by hand. */
function startUpload(server, path, headers = {}) {
  const authorization = `Bearer ${server.token}`;
  const upload = request(server.url + path, {
    method: "PUT",
    headers: { authorization, ...headers },
  });
  upload.on("error", () => upload.destroy()).flushHeaders();
  return upload;
}

test("a folder is listed in pages, and searched", async ({ api, home }) => {
  for (const path of ["b.txt", ".env", ".git/config", "src/user-cache.ts", "out/cache.ts"]) {
    home.write(path, "abc");
  }
  home.write("payroll/cache.txt", "");
  home.write(".gitignore", "out\n");
  fs.symlinkSync(home.root, join(home.dir, "up"));
  home.configure({
    guardrails: { rules: [{ id: "pay", path: "payroll/**", verdict: "deny", reason: "private" }] },
  });
  const files = `/v1/sessions/${await api.create()}/files`;
  const paths = async (query) => (await api.get(`${files}?${query}`)).items.map(({ path }) => path);

  const first = await api.get(`${files}?limit=3`);
  const rest = await api.get(`${files}?page_token=${first.next_page_token}`);

  expect(first.items.map(({ name }) => name)).toEqual([".env", ".gitignore", "b.txt"]);
  expect(first.items[2]).toMatchObject({ type: "file", bytes: 3 });
  expect(rest.items.slice(-2)).toMatchObject([{ type: "folder" }, { name: "up", type: "link" }]);
  expect(await paths("q=cache")).toEqual(["src/user-cache.ts"]);
  expect(await paths("q=usrch")).toEqual(["src/user-cache.ts"]);
  expect(await paths("path=out&q=cache")).toEqual(["out/cache.ts"]);
  for (const [path, status] of Object.entries({ up: 403, ".git": 403, "b.txt": 422, no: 404 })) {
    expect((await api.call("GET", `${files}?path=${path}`)).status, path).toBe(status);
  }
});

test("a file goes both ways exactly, with its conditions and ranges", async ({ api, home }) => {
  const name = 'new/<b>"ü\r\nX-Evil: 1.html';
  const url = content(await api.create(), name);

  const put = await api.with({ "if-none-match": "*" }).call("PUT", url, ALL_BYTES);
  const got = await api.call("GET", url);
  const { etag } = put.body;
  const status = async (method, headers) =>
    (await api.with(headers).call(method, url, method === "PUT" ? "new" : undefined)).status;

  expect(got.body.equals(ALL_BYTES)).toBe(true);
  expect([put.body.path, put.headers.get("etag")]).toEqual([name, etag]);
  expect(Object.fromEntries(got.headers)).toMatchObject({
    etag,
    "content-type": "application/octet-stream",
    "content-disposition": expect.stringMatching(/^attachment; filename="[\w. -]+"; filename\*=/),
    "x-content-type-options": "nosniff",
  });

  const part = await api.with({ range: "bytes=1-3" }).call("GET", url);
  expect([part.status, ...part.body]).toEqual([206, 1, 2, 3]);
  expect(await status("GET", { range: "bytes=300000-" })).toBe(416);
  expect(await status("GET", { range: "bytes=1-3", "if-range": '"old"' })).toBe(200);
  expect(await status("PUT", { "if-none-match": "*" })).toBe(412);

  const racing = await Promise.all([1, 2, 3].map(() => status("PUT", { "if-match": etag })));
  expect(racing.sort()).toEqual([200, 412, 412]);
  expect(await status("GET", { "if-match": etag })).toBe(412);

  fs.chmodSync(join(home.dir, name), 0o750);
  await api.ok("PUT", url, "");
  expect(fs.statSync(join(home.dir, name))).toMatchObject({ size: 0, mode: 0o100750 });
  expect((await api.get(url)).length).toBe(0);
});

test("no path or link leaves the folder or reaches a secret", async ({ api, home }) => {
  const at = (path) => join(home.dir, path);
  const outside = home.write("../outside.txt", "mine");
  for (const path of [".env", ".git/config", "sub/.git/HEAD", "a.txt"]) home.write(path, "mine");
  fs.symlinkSync(outside, at("link"));
  fs.symlinkSync("../absent.txt", at("dangling"));
  fs.symlinkSync(".env", at("alias"));
  fs.symlinkSync("loop", at("loop"));
  fs.linkSync(join(home.stateDir, "token"), at("hard"));
  execFileSync("mkfifo", [at("pipe")]);
  const id = await api.create();

  const refused = {
    403: [
      "../outside.txt",
      outside,
      "link",
      "dangling",
      ".env",
      "alias",
      "hard",
      ".git/config",
      "sub/.git/HEAD",
      ".GIT/x",
    ],
    422: ["pipe", "sub", "loop", "a.txt/b", "a\0b", "x".repeat(300)],
  };
  for (const enabled of [true, false]) {
    home.configure({ guardrails: { enabled } });

    for (const [status, paths] of Object.entries(refused)) {
      for (const path of paths) {
        const answers = [
          await api.call("GET", content(id, path)),
          await api.call("PUT", content(id, path), "x"),
        ];
        expect(
          answers.map((answer) => String(answer.status)),
          path,
        ).toEqual([status, status]);
      }
    }
  }
  expect([home.read(outside), home.read(".env"), home.has("../absent.txt")]).toEqual([
    "mine",
    "mine",
    false,
  ]);

  const inHome = await api.create({ dir: home.root });
  expect((await api.call("GET", content(inHome, ".local/state/chi/token"))).status).toBe(403);
});

test("a broken or oversized upload leaves the old file, and nothing else", async ({
  api,
  home,
  server,
}) => {
  home.write("a.txt", "old");
  const id = await api.create();

  const huge = startUpload(server, content(id, "a.txt"), { "content-length": 2 ** 40 });
  expect((await once(huge, "response"))[0].statusCode).toBe(413);
  huge.destroy();

  for (const path of ["a.txt", "new/b.txt"]) {
    const upload = startUpload(server, content(id, path));
    // More than the sockets hold, so the server has taken some by the time that it is written.
    await new Promise((written) => upload.write(Buffer.alloc(20_000_000), written));
    upload.destroy();
  }
  const log = join(home.stateDir, "logs/server.log");
  await eventually(() => home.read(log).match(/uploadFile/g)?.length === 3);

  expect([fs.readdirSync(home.dir), home.read("a.txt")]).toEqual([["a.txt"], "old"]);
  expect(fs.readdirSync(join(home.stateDir, "tmp"))).toEqual([]);
});

test("the SDK streams a file up and down", async ({ api, home, server }) => {
  const id = await api.create();
  const chi = new Chi({ baseUrl: server.url, token: server.token });

  await chi.uploadFile(id, "copy", fs.createReadStream(home.write("../source", ALL_BYTES)));
  const { body } = await chi.download("/v1/sessions/{id}/files/content", {
    path: { id },
    query: { path: "copy" },
  });
  const chunks = [];
  for await (const chunk of body) chunks.push(chunk);
  const stale = chi.uploadFile(id, "copy", new Blob(["x"]), { headers: { "if-match": '"old"' } });

  expect(Buffer.concat(chunks).equals(ALL_BYTES)).toBe(true);
  await expect(stale).rejects.toMatchObject({ code: "file_changed" });
});

test.for([[], ["--remote", "box"]])(
  "chi %s sessions cp copies both ways",
  async (prefix, { api, home, server }) => {
    addRemote(home, server);
    const id = await api.create();
    home.write("docs/keep", "");
    const source = home.write("../here/data.bin", ALL_BYTES);
    const cp = (from, to, input = "") =>
      home.run([...prefix, "sessions", "cp", from, to], { cwd: home.root, input });

    expect(await cp(source, `${id}:docs`)).toEqual({ code: 0, stdout: "", stderr: "" });
    await cp(`${id.slice(0, 8)}:docs/data.bin`, ".");
    await cp("-", `${id}:note.txt`, "piped");

    expect(fs.readFileSync(join(home.root, "data.bin")).equals(ALL_BYTES)).toBe(true);
    expect((await cp(`${id}:note.txt`, "-")).stdout).toBe("piped");
    expect(await cp("/dev/zero", `${id}:../x`)).toEqual(refusal(1, "outside the session's folder"));
    expect(await cp(`${id}:absent`, "x")).toEqual(refusal(1, "does not exist"));
    expect(await cp("a", "b")).toEqual(refusal(2, "ID:PATH"));
  },
);

test("a read-only sandbox gives files and takes none", async ({ api, home, skip }) => {
  if (lacks("bwrap")) skip("bubblewrap is not installed");
  home.write("a.txt", "old");
  const url = content(await api.create({ sandbox: "read_only" }), "a.txt");

  expect((await api.call("PUT", url, "new")).status).toBe(403);
  expect(String(await api.get(url))).toBe("old");
});

test("a server's --token-file is out of reach, by any name", async ({ home }) => {
  const token = "a".repeat(64);
  const file = home.write("key.txt", token);
  fs.chmodSync(file, 0o600);
  fs.linkSync(file, join(home.dir, "hard.txt"));
  const api = new Client((await home.serve(["--token-file", file])).url, token, home.dir);
  const id = await api.create();

  for (const path of ["key.txt", "hard.txt"]) {
    expect((await api.call("GET", content(id, path))).status, path).toBe(403);
  }
});
