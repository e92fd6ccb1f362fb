import { statSync, symlinkSync } from "node:fs";
import { request } from "node:http";
import { join } from "node:path";
import { expect } from "vitest";
import { eventually } from "../support/chi.ts";
import { operations } from "../support/contract-check.ts";
import { test } from "../support/fixtures.ts";

const SCOPES = ["read", "send", "approve", "admin"];

/** fetch does not let a caller set Host. */
const statusWith = (url, headers, method = "GET") =>
  new Promise((resolve, reject) => {
    request(`${url}/v1/health`, { headers, method }, (response) => resolve(response.resume()))
      .on("error", reject)
      .end();
  });

test("every operation admits the scopes that the contract says, and no others", async ({
  api,
  home,
}) => {
  const callers = [
    [-1, api.as(undefined)],
    [-1, api.as("wrong")],
  ];
  for (const [rank, scope] of SCOPES.entries()) {
    callers.push([
      rank,
      api.as((await home.run(["token", "create", scope, "--scope", scope])).stdout.trim()),
    ]);
  }
  expect(
    operations.filter((operation) => operation["x-scope"] === "public").map(({ path }) => path),
  ).toEqual(["/v1/health"]);

  for (const { method, path, "x-scope": needed } of operations) {
    for (const [rank, caller] of callers) {
      const { status } = await caller.call(method, path.replace(/\{\w+\}/g, "0"));
      const refusal = rank < 0 ? 401 : 403;
      const expected = rank >= SCOPES.indexOf(needed) ? "admitted" : refusal;
      expect(
        [401, 403].includes(status) ? status : "admitted",
        `${method} ${path} at rank ${rank}`,
      ).toBe(expected);
    }
  }
});

test("tokens are private on disk and absent from logs, and revoking one closes its streams", async ({
  api,
  home,
  server,
}) => {
  const token = (await home.run(["token", "create", "ci", "--scope", "read"])).stdout.trim();
  const reader = api.as(token);
  const id = await api.create();
  const [own, others] = [await reader.events(id), await api.events(id)];
  await home.run(["token", "revoke", "ci"]);
  await own.ended;
  expect((await reader.call("GET", "/v1/info")).status).toBe(401);
  await api.send(id, "hello");
  await others.until("turn.ended");

  expect(statSync(join(home.stateDir, "token")).mode & 0o777).toBe(0o600);
  expect(statSync(home.stateDir).mode & 0o777).toBe(0o700);
  const { body } = await api.call("GET", `/v1/sessions/nope?token=${server.token}`);
  const log = await eventually(
    () =>
      home
        .read(join(home.stateDir, "logs/server.log"))
        .match(RegExp(`.*${body.request_id}.*`, "s"))?.[0],
  );
  for (const secret of [token, server.token])
    expect(log + server.output.stdout + server.output.stderr).not.toContain(secret);
});

test("a foreign Host or Origin is refused, and CORS is off until an origin is listed", async ({
  home,
  server,
}) => {
  const status = async (headers) => (await statusWith(server.url, headers)).statusCode;
  expect(await status({ host: "evil.example" })).toBe(403);
  expect(await status({ origin: "https://evil.example" })).toBe(403);
  expect(await status({ origin: "null" })).toBe(403);
  expect(await status({ host: `LOCALHOST:${server.port}` })).toBe(200);
  const own = await statusWith(server.url, { origin: server.url });
  expect([own.statusCode, own.headers["access-control-allow-origin"]]).toEqual([200, undefined]);

  home.configure({
    server: { allowed_hosts: ["chi.example"], cors_origins: ["https://app.example"] },
  });
  expect(await status({ host: "chi.example:8443" })).toBe(200);
  const preflight = await statusWith(server.url, { origin: "https://app.example" }, "OPTIONS");
  expect([preflight.statusCode, preflight.headers["access-control-allow-origin"]]).toEqual([
    204,
    "https://app.example",
  ]);
});

test("server.allowed_dirs holds after links and dots are resolved", async ({ api, home }) => {
  home.configure({ server: { allowed_dirs: ["~/project"] } });
  home.write("inner/file", "");
  home.write("../project-2/file", "");
  symlinkSync(home.root, join(home.dir, "out"));
  const code = async (dir) => (await api.call("POST", "/v1/sessions", { dir })).body.code;
  expect(await code(`${home.dir}/inner`)).toBeUndefined();
  for (const dir of [`${home.dir}/..`, `${home.dir}/out`, `${home.dir}-2`])
    expect(await code(dir)).toBe("bad_dir");
});

test("the contract and its page need no token", async ({ server }) => {
  for (const path of ["/openapi.yaml", "/openapi.json", "/docs", "/docs/swagger-ui-bundle.js"]) {
    expect((await fetch(server.url + path)).status).toBe(200);
  }
  expect((await fetch(`${server.url}/docs/..%2F..%2Fpackage.json`)).status).toBe(404);
});
