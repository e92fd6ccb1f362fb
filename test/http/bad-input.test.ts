import { cpSync, renameSync } from "node:fs";
import { dirname } from "node:path";
import { expect } from "vitest";
import { LIMITS } from "../../api/contract/limits.ts";
import { test } from "../support/fixtures.ts";

test("bad input gets its problem, names the cause and changes nothing", async ({ api, home }) => {
  const id = await api.create();
  const { dir } = home;
  const [at, turns] = [`/v1/sessions/${id}`, `/v1/sessions/${id}/turns`];
  const cases = [
    ["POST", "/v1/sessions", '{"dir":', "invalid_request", "not JSON"],
    ["POST", "/v1/sessions", "[]", "invalid_request", "JSON object"],
    ["POST", "/v1/sessions", undefined, "invalid_request", "`dir`"],
    [
      "POST",
      "/v1/sessions",
      { dir, promt: "x" },
      "invalid_request",
      "`promt` (did you mean `prompt`?)",
    ],
    ["POST", "/v1/sessions", { dir, thinking: "lots" }, "invalid_request", "medium"],
    ["POST", "/v1/sessions", { dir: "project" }, "bad_dir", "absolute"],
    ["POST", "/v1/sessions", { dir: `${dir}/gone` }, "bad_dir", "does not exist"],
    ["POST", "/v1/sessions", { dir: "/a\0b" }, "bad_dir", "folder"],
    [
      "POST",
      "/v1/sessions",
      { dir, metadata: { a: "x".repeat(LIMITS.metadata_bytes) } },
      "too_large",
      "metadata",
    ],
    [
      "POST",
      "/v1/sessions",
      { dir, prompt: "/parent-answers x", commands: true },
      "invalid_request",
      "hard",
    ],
    ["POST", "/v1/sessions?wait=301", { dir }, "invalid_request", "`wait`"],
    ["POST", turns, {}, "invalid_request", "`prompt` is required"],
    ["POST", turns, { prompt: "" }, "invalid_request", "empty"],
    ["POST", turns, { prompt: " \n" }, "invalid_request", "blank"],
    ["POST", turns, { prompt: "é".repeat(LIMITS.prompt_bytes / 2 + 1) }, "too_large", "prompt"],
    ["POST", turns, { prompt: "x".repeat(LIMITS.json_body_bytes) }, "too_large", "body"],
    [
      "POST",
      turns,
      `{"prompt":"x","output_schema":${"[".repeat(100_000)}`,
      "too_large",
      "64 levels",
    ],
    ["POST", turns, { prompt: "x", images: ["../../token"] }, "bad_image", "ids"],
    ["POST", `${at}/images`, "<svg/>", "bad_image", "image"],
    ["POST", `${at}/notes`, { text: "x".repeat(LIMITS.note_bytes + 1) }, "too_large", "note"],
    ["POST", `${at}/stop`, { force: true }, "invalid_request", "`force`"],
    ["POST", `${at}/restart`, {}, "restart_refused", "no worker"],
    ["POST", `${at}/fork`, { turn_id: "t_0" }, "not_found", "t_0"],
    ["POST", `${turns}/t_0/cancel`, {}, "not_found", "t_0"],
    ["GET", `${at}/wait?turn_id=t_0`, undefined, "not_found", "t_0"],
    ["GET", `${at}/events?after=99`, undefined, "invalid_request", "0 to 1"],
    ["GET", `${at}/log?page_token=x`, undefined, "invalid_request", "page_token"],
    ["GET", "/v1/sessions?limit=many", undefined, "invalid_request", "`limit`"],
    ["GET", "/v1/sessions?lives=true", undefined, "invalid_request", "`live`"],
    ["GET", "/v1/sessions/..%2F..", undefined, "not_found", "no session"],
    ["GET", "/v1/nothing", undefined, "not_found", "route"],
    ["PUT", at, {}, "method_not_allowed", "PATCH"],
  ];
  const before = home.read(home.logPath(id));
  for (const [method, path, body, code, cause] of cases) {
    expect((await api.call(method, path, body)).body, `${method} ${path}`).toMatchObject({
      code,
      detail: expect.stringContaining(cause),
    });
  }
  expect(home.read(home.logPath(id))).toBe(before);
  expect((await api.get("/v1/sessions")).items).toHaveLength(1);
});

test("a JSON body that is not UTF-8 is refused, and one with a byte order mark is read", async ({
  api,
}) => {
  const id = await api.create();
  const rename = (body) => api.call("PATCH", `/v1/sessions/${id}`, body);

  const cp1251 = Buffer.from('{"title":"\xcf\xf0\xe8\xe2\xe5\xf2"}', "latin1");
  const utf16 = Buffer.from('\ufeff{"title":"Привет"}', "utf16le");
  for (const body of [cp1251, utf16]) {
    expect((await rename(body)).body).toMatchObject({
      status: 400,
      detail: expect.stringContaining("not UTF-8"),
    });
  }
  expect((await api.session(id)).title).toBeNull();

  expect((await rename(Buffer.from('\ufeff{"title":"Привет"}'))).body.title).toBe("Привет");
});

test("a prefix names a session only while it is unique", async ({ api, home }) => {
  const id = await api.create();
  expect((await api.session(id.slice(0, 4).toUpperCase())).id).toBe(id);
  const twin = `${id.slice(0, 24)}000000000000`;
  cpSync(dirname(home.logPath(id)), dirname(home.logPath(twin)), { recursive: true });
  const { body } = await api.call("GET", `/v1/sessions/${id.slice(0, 4)}`);
  expect([body.code, body.ids.sort()]).toEqual(["ambiguous_id", [twin, id].sort()]);
});

test("a session whose folder is gone says so, and works again when it is back", async ({
  api,
  home,
}) => {
  const id = await api.create();
  renameSync(home.dir, `${home.dir}-moved`);
  expect((await api.session(id)).problem).toContain("does not exist");
  expect((await api.call("POST", `/v1/sessions/${id}/turns`, { prompt: "x" })).body.code).toBe(
    "bad_dir",
  );
  renameSync(`${home.dir}-moved`, home.dir);
  expect((await api.ask(id, "x")).status).toBe("answered");
});

test("with no model chi still serves, a turn is told the ways to one, and demo works when named", async ({
  api,
  home,
}) => {
  home.configure({ default: {}, hosts: {} });
  expect((await api.get("/v1/info")).default_model).toBeNull();
  const refused = await api.call("POST", "/v1/sessions", { dir: home.dir, prompt: "hi" });
  expect(refused.body).toMatchObject({ code: "no_model", detail: expect.stringContaining("demo") });
  expect((await api.get("/v1/sessions")).items).toEqual([]);

  const id = await api.create();
  expect((await api.call("POST", `/v1/sessions/${id}/turns`, { prompt: "hi" })).body.code).toBe(
    "no_model",
  );
  await api.command(id, "/model demo");
  expect((await api.ask(id, "hi")).text).toMatch(/demo/i);
});

test("a mistake in the config refuses new work by line and key, but ends no turn", async ({
  api,
  home,
  model,
}) => {
  const id = await api.create();
  const asked = model.nextRequest();
  let finish;
  model.queue({
    tool_calls: [{ name: "glob", arguments: { pattern: "*" } }],
    hold: new Promise((go) => (finish = go)),
  });
  const { turn_id } = await api.send(id, "go");
  await asked;
  home.write(`${home.configDir}/config.yml`, "turn:\n  max_iterations: many\n");

  const { body } = await api.call("POST", `/v1/sessions/${id}/turns`, { prompt: "x" });
  expect(body).toMatchObject({
    code: "bad_config",
    detail: expect.stringMatching(/config\.yml\D+2.*turn\.max_iterations/),
  });
  finish();
  expect((await api.wait(id, turn_id)).status).toBe("answered");
  expect(model.requests[1].messages.at(-1).content).toMatch(/^Denied.*config\.yml/);
});
