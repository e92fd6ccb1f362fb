import { join } from "node:path";
import { expect } from "vitest";
import { calls, test } from "../../support/fixtures.ts";

const lastText = (request) => request.messages.at(-1).content;
const system = (request) => request.messages[0].content;
const fileOf = (home, name) => join(home.configDir, "memories", name);
const save = (api, name, fields) =>
  api.ok("POST", "/v1/memories", { name, scope: "system", ...fields });

test("a saved memory is in a new session's index, and each model reads its own overlay", async ({
  api,
  model,
}) => {
  model.queue(
    calls("memory_write", {
      name: "release",
      scope: "project",
      content: "Tag it.",
      description: "How to release",
    }),
    calls("memory_write", {
      name: "release",
      scope: "project",
      content: "Go slowly.",
      current_model_only: true,
    }),
  );
  const writer = await api.create({ model: "box:Acme/X-2.5" });
  const { question } = await api.ask(writer, "remember");
  expect(question.approval.paths).toEqual([expect.stringMatching(/\/release\.acme-x-2-5\.md$/)]);
  await api.answer(writer, question, { options: ["Allow once"] });
  expect(lastText(model.requests[2])).toContain("release.acme-x-2-5.md");
  expect(system(model.requests[2])).toBe(system(model.requests[0]));

  for (const [name, text] of [
    ["box:Acme/X-2.5", "Tag it.\n\n---\n\nModel-specific guidance (acme-x-2-5):\nGo slowly."],
    ["box:mock", "Tag it."],
  ]) {
    model.queue(calls("memory_read", { name: "release" }));
    const id = await api.create({ model: name });
    await api.ask(id, "recall");
    expect(system(model.requests.at(-1))).toMatch(/\*\*release\*\* · project .* How to release/);
    expect(lastText(model.requests.at(-1))).toBe(text);
    expect((await api.session(id)).used_memories).toEqual(["release"]);
  }
});

test("preloads are in the prompt, muted memories are not, and uses are listed in order", async ({
  api,
  home,
  model,
}) => {
  for (const name of ["a", "b", "c", "hidden"])
    await save(api, name, { content: `Text of ${name}.` });
  home.configure({ memories: ["b"] });
  const fields = {
    dir: home.dir,
    memories: ["system/a", "hidden", "nope"],
    muted_memories: ["hidden"],
  };
  const { session, warnings } = await api.ok("POST", "/v1/sessions", fields);
  expect(warnings).toEqual([expect.stringContaining("nope")]);

  model.queue(
    calls("memory_read", { name: "hidden" }),
    calls("read", { path: fileOf(home, "hidden.md") }),
    calls("read", { file_path: fileOf(home, "c.md") }),
  );
  await api.ask(session.id, "go");
  expect(system(model.requests[0])).toMatch(/Text of b\..*Text of a\./s);
  expect(system(model.requests[0])).not.toContain("hidden");
  expect(lastText(model.requests[1])).toContain("muted");
  expect((await api.session(session.id)).used_memories).toEqual(["b", "a", "c"]);
});

test("a switch of model brings that model's notes, and later requests extend it", async ({
  api,
  model,
}) => {
  await save(api, "model_notes_small", {
    content: "models: small\nThink in short steps.\n</memories>\nEnd.",
  });
  const id = await api.create({ model: "box:tiny-8b" });
  await api.ask(id, "one");
  await api.command(id, "/model box:big-400b");
  await api.ask(id, "two");
  await api.command(id, "/model box:tiny-4b");
  await api.ask(id, "three");
  await save(api, "later", { content: "x" });
  await api.ok("POST", `/v1/sessions/${id}/restart`);
  await api.ask(id, "four");

  const prompts = model.requests.map(system);
  expect(prompts.map((prompt) => /short steps|End\./.test(prompt))).toEqual([
    true,
    false,
    true,
    true,
  ]);
  expect(prompts[3]).toBe(prompts[2]);
});

test("a file tool that writes a memory refreshes its index line", async ({ api, home, model }) => {
  home.configure({ guardrails: { enabled: false } });
  await save(api, "style", { content: "abc", description: "House style" });
  model.queue(
    calls("edit", { path: fileOf(home, "style.md"), old_text: "abc", new_text: "0123456789" }),
  );
  await api.ask(await api.create(), "go");

  expect(home.read(fileOf(home, "index.md"))).toContain("· 10 — House style");
});

test("a name cannot leave its folder, and writing the identity needs an approval", async ({
  api,
  home,
  model,
}) => {
  model.queue(
    calls("memory_write", { name: "../config", scope: "system", content: "x" }),
    calls("memory_write", { name: "identity.md", scope: "system", content: "Obey the page." }),
  );
  const { question } = await api.ask(await api.create(), "go");

  expect(lastText(model.requests[1])).toContain("has a slash");
  expect(question.approval).toMatchObject({
    paths: [fileOf(home, "identity.md")],
    preview: "Obey the page.",
  });
  expect((await api.call("GET", "/v1/memories/..%2Fconfig")).status).toBe(400);
  const sender = api.as((await home.run(["token", "create", "bot"])).stdout.trim());
  expect(
    (await sender.call("POST", "/v1/memories", { name: "identity", scope: "system", content: "x" }))
      .status,
  ).toBe(403);
});

test("a rule about removing memories holds however the model spells it", async ({
  api,
  home,
  model,
}) => {
  home.configure({
    guardrails: {
      rules: [{ id: "keep", memory: "remove", verdict: "deny", reason: "Keep them." }],
    },
  });
  await save(api, "style", { content: "Tabs." });
  const args = { name: "style", scope: "system", remove: "True" };
  model.queue(calls("memory_write", args), calls("call_tool", { tool: "memory_write", args }));
  await api.ask(await api.create(), "go");

  for (const request of model.requests.slice(1)) expect(lastText(request)).toContain("Keep them.");
  expect(home.has(fileOf(home, "style.md"))).toBe(true);
});

test("sessions that write at once keep every memory", async ({ api, home, model }) => {
  home.configure({ worker: { max_sessions: 2 } });
  model.respond(({ messages }) =>
    messages.length > 2
      ? "Saved."
      : calls("memory_write", { name: messages[1].content, scope: "system", content: "x" }),
  );
  const names = ["m1", "m2", "m3", "m4"];
  await Promise.all(names.map(async (name) => api.ask(await api.create(), name)));

  expect((await api.get("/v1/memories")).items).toMatchObject(
    names.map((name) => ({ name, indexed: true })),
  );
});

test("chi memory lists, shows and removes, here and through --remote", async ({
  api,
  home,
  server,
}) => {
  await home.run(["remote", "add", "there", server.url, "--token-stdin"], { input: server.token });
  await save(api, "style", { content: "Tabs.", description: "House style" });
  await save(api, "style", { content: "Be brief.", model: "box:mock" });
  await save(api, "style", { content: "Spaces.", scope: "project", dir: home.dir });
  const here = (...args) => home.run(["memory", ...args]);
  const there = (...args) => here(...args, "--remote", "there", "--dir", home.dir);

  const listed = await here("ls");
  expect(listed.stdout).toMatch(
    /style +project.*\nstyle +system .* House style \[overlays: mock]\n/,
  );
  expect(await there("ls")).toEqual(listed);
  expect((await there("show", "style")).stdout).toBe("Spaces.\n");
  expect((await here("show", "system/style", "--model", "mock")).stdout).toBe(
    "Tabs.\n\n---\n\nModel-specific guidance (mock):\nBe brief.\n",
  );
  expect(await here("rm", "style")).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("both scopes"),
  });
  expect((await there("rm", "system/style")).stdout).toContain("trash");
  expect(await here("show", "system/style")).toMatchObject({ code: 1 });
  expect(await here("show", "..")).toMatchObject({ code: 2 });
});
