import { expect } from "vitest";
import { createRepository } from "../chaos/worktrees.ts";
import { test } from "../support/fixtures.ts";

/** Past a file's name in characters, past it only in bytes, and past a whole path. */
const NAMES = ["n".repeat(300), "é".repeat(140), `${"n".repeat(200)}/`.repeat(22).concat("n")];

test("a memory for a model whose name is too long is refused, and others are read", async ({
  api,
}) => {
  const memory = { name: "notes", scope: "system", content: "Plain.", description: "Notes" };
  const model = `box:${NAMES[0]}`;
  await api.ok("POST", "/v1/memories", memory);

  const { status, body } = await api.call("POST", "/v1/memories", { ...memory, model });
  expect([status, body.detail]).toEqual([400, expect.stringContaining("211 bytes")]);
  expect((await api.get(`/v1/memories/notes?model=${model}`)).text).toContain("Plain.");
});

test("a name that is too long for the file system is never the server's fault", async ({
  api,
  home,
}) => {
  createRepository(home);
  const { dir } = home;
  const session = `/v1/sessions/${await api.create()}`;
  const faults = [];

  for (const name of NAMES) {
    const [encoded, folder] = [encodeURIComponent(name), `${dir}/${name}`];
    const inFolder = `dir=${encodeURIComponent(folder)}`;
    const requests = [
      ["POST", "/v1/sessions", { dir: folder }],
      ["POST", "/v1/sessions", { dir, worktree: { branch: name } }],
      ["POST", "/v1/sessions", { dir, worktree: { base: name } }],
      ["POST", "/v1/sessions", { dir, model: `box:${name}`, prompt: "hi" }],
      ["POST", "/v1/sessions", { dir, memories: [name] }],
      ["POST", "/v1/memories", { name, scope: "system", content: "a" }],
      ["POST", "/v1/schedules", { name, cron: "0 0 1 1 *", prompt: "a", session: { dir } }],
      ["POST", `${session}/turns`, { prompt: "a", images: [name] }],
      ["POST", `${session}/turns`, { prompt: "a", files: [name] }],
      ["POST", `${session}/attachments?name=${encoded}`, "a"],
      ["PUT", `${session}/files/content?path=${encoded}`, "a"],
      ["GET", `${session}/files/content?path=${encoded}`],
      ["GET", `${session}/files?path=${encoded}`],
      ["GET", `${session}/tasks/${encoded}`],
      ["GET", `${session}/outputs/${encoded}`],
      ["GET", `/v1/sessions/${encoded}`],
      ["GET", `/v1/sessions?${inFolder}`],
      ["GET", `/v1/schedules/${encoded}`],
      ["GET", `/v1/memories/${encoded}`],
      ["GET", `/v1/memories?${inFolder}`],
      ["GET", `/v1/self?${inFolder}`],
    ];

    for (const [method, path, given] of requests) {
      const { status, body } = await api.call(method, path, given);
      const what = `${method} ${path} ${JSON.stringify(given)} ${status} ${body.detail}`.replace(
        /(n{9,}.?|(%C3%A9|é){9,}|2F)+/g,
        "…",
      );
      console.log(what.slice(0, 230));
      if (status >= 500) faults.push(what);
    }
  }
  expect(faults).toEqual([]);
});
