import { readdirSync } from "node:fs";
import { join } from "node:path";
import { marked } from "marked";
import sharp from "sharp";
import { expect, onTestFinished } from "vitest";
import { savePlugin } from "../features/plugins/rig.ts";
import { Home } from "../support/chi.ts";
import { Client } from "../support/client.ts";
import { calls, held, test } from "../support/fixtures.ts";

const picture = () =>
  sharp({ create: { width: 8, height: 6, channels: 3, background: "red" } })
    .png()
    .toBuffer();
const exported = async (api, id) => JSON.parse(await api.get(`/v1/sessions/${id}/export`));
const messagesOf = async (api, id) => (await api.get(`/v1/sessions/${id}/messages`)).items;

test("a session moves whole to another machine and folder, and goes on there", async ({
  api,
  home,
  model,
}) => {
  const id = await api.create({ title: "Hunt", metadata: { ticket: 7 } });
  const image = await api.ok("POST", `/v1/sessions/${id}/images?name=shot.png`, await picture());
  model.queue(calls("execute", { command: "seq 90000" }), { text: "Zählt ✓", reasoning: "Count." });
  await api.ask(id, "Look", { images: [image.id] });

  const box = new Home(model.url);
  onTestFinished(() => box.close());
  const server = await box.serve();
  const there = new Client(server.url, server.token, box.dir);
  await home.run(["remote", "add", "box", server.url, "--token-stdin"], { input: server.token });
  const { stdout: input } = await home.run(["sessions", "export", id.slice(0, 8)]);
  const imported = await home.run(
    ["--remote", "box", "sessions", "import", "-", "--dir", box.dir],
    { input },
  );
  expect(imported).toEqual({ code: 0, stdout: `${id}\n`, stderr: "" });

  const messages = await messagesOf(api, id);
  expect(await messagesOf(there, id)).toEqual(messages);
  expect(await there.session(id)).toMatchObject({
    title: "Hunt",
    metadata: { ticket: 7 },
    dir: box.dir,
    worker: null,
  });
  const { output_id } = messages.find(({ role }) => role === "tool");
  for (const path of [
    `/v1/sessions/${id}/images/${image.id}`,
    `/v1/sessions/${id}/outputs/${output_id}`,
  ]) {
    expect((await there.get(path)).equals(await api.get(path))).toBe(true);
  }
  await there.ask(id, "Again", { images: [image.id] });
  const [system, ...history] = model.requests.at(-1).messages;
  expect(system.content).toContain(box.dir);
  expect(system.content).not.toContain(home.dir);
  expect(history.slice(0, 3)).toEqual(model.requests[1].messages.slice(1));
});

test("in the same folder the log is unchanged, newer events too, and the prompt cache holds", async ({
  api,
  model,
}) => {
  const id = await api.create();
  await api.ask(id, "one");
  const file = await exported(api, id);
  file.events.push({
    seq: file.events.length + 1,
    type: "future.thing",
    at: file.events.at(-1).at,
    size: 3,
  });
  expect((await api.call("POST", "/v1/import", file)).body).toMatchObject({ code: "conflict" });
  await api.ok("DELETE", `/v1/sessions/${id}`);
  await api.ok(
    "POST",
    "/v1/import",
    `\uFEFF${JSON.stringify(file, null, 2).replaceAll("\n", "\r\n")}\r\n`,
  );
  expect((await exported(api, id)).events.slice(0, -1)).toEqual(file.events);
  await api.ask(id, "two");
  expect(model.requests[1].messages.slice(0, 2)).toEqual(model.requests[0].messages);
});

test("an import starts nothing: turns, tasks and reminders that were under way are ended", async ({
  api,
  model,
}) => {
  const id = await api.create();
  model.queue(held("Working"));
  const asked = model.nextRequest();
  await api.send(id, "first");
  await asked;
  await api.send(id, "steer");
  await api.send(id, "queued", { delivery: "queue" });
  const file = await exported(api, id);
  const { at } = file.events.at(-1);
  const task = {
    id: "k_1",
    command: "make",
    cwd: "/",
    status: "running",
    output_path: "/none",
    started_at: at,
  };
  const reminder = { name: "ci", description: "Check", interval_minutes: 1, due_at: at };
  for (const event of [
    { type: "task.started", task },
    { type: "reminder.set", reminder },
  ]) {
    file.events.push({ seq: file.events.length + 1, at, ...event });
  }

  const { session, warnings } = await api.ok("POST", "/v1/import?new_id=true", file);
  expect(session).toMatchObject({ status: "stopped", queued: 0, worker: null });
  expect(warnings).toEqual([expect.stringContaining("under way")]);
  const { items: turns } = await api.get(`/v1/sessions/${session.id}/turns`);
  expect(turns.map(({ prompt, status }) => `${prompt} ${status}`)).toEqual([
    "first stopped",
    "queued stopped",
  ]);
  expect((await api.log(session.id)).map(({ type }) => type)).toEqual(
    expect.arrayContaining(["task.ended", "reminder.canceled"]),
  );
  expect(model.requests).toHaveLength(1);
  await api.ask(session.id, "go on");
  expect(JSON.stringify(model.requests[1].messages)).toMatch(/first.*steer.*go on/);
});

test("a task's report that was still owed wakes no imported session", async ({ api }) => {
  const file = await exported(api, await api.create());
  const { at } = file.events[0];
  const task = {
    id: "k_1",
    command: "make",
    cwd: "/",
    status: "exited",
    output_path: "/none",
    started_at: at,
  };
  file.events.push({ seq: 2, type: "task.ended", at, task });
  expect((await api.ok("POST", "/v1/import?new_id=true", file)).session.status).toBe("stopped");
});

test("a file with a fault is refused with its cause, and leaves nothing behind", async ({
  api,
  home,
}) => {
  const id = await api.create();
  const image = await api.ok("POST", `/v1/sessions/${id}/images`, await picture());
  await api.ask(id, "Look", { images: [image.id] });
  const good = await exported(api, id);
  await api.ok("DELETE", `/v1/sessions/${id}`);
  const faults = [
    [(file) => delete file.format, "neither from"],
    [(file) => file.events.splice(0), "first event"],
    [(file) => file.events.splice(1, 1), "event 2 is missing"],
    [(file) => delete file.events.at(-1).status, ".status`"],
    [(file) => Object.assign(file.events.at(-1), { more: true }), ".more`"],
    [(file) => Object.assign(file.events[1], { at: "yesterday" }), "events.1.at"],
    [(file) => Object.assign(file.events[0], { session_id: "../elsewhere" }), "session_id"],
    [(file) => Object.assign(file.events[0], { format: 99 }), "Upgrade chi"],
    [(file) => Object.assign(file.events[0], { dir: join(home.root, "gone") }), "--dir"],
    [(file) => Object.assign(file.blobs[0], { id: "0".repeat(64) }), "does not match its hash"],
    [(file) => file.blobs.pop(), "image that the file does not hold"],
  ];
  for (const [spoil, cause] of faults) {
    const file = structuredClone(good);
    spoil(file);
    expect((await api.call("POST", "/v1/import", file)).body.detail).toContain(cause);
  }
  expect(
    (await api.call("POST", "/v1/import", JSON.stringify(good).slice(0, -9))).body.detail,
  ).toContain("not JSON");
  const sender = (await home.run(["token", "create", "ci", "--scope", "approve"])).stdout.trim();
  expect((await api.as(sender).call("POST", "/v1/import", good)).status).toBe(403);
  home.configure({ server: { allowed_dirs: [home.configDir] } });
  expect((await api.call("POST", "/v1/import", good)).body.detail).toContain("allowed_dirs");
  expect((await api.get("/v1/sessions")).items).toEqual([]);
  expect(readdirSync(join(home.stateDir, "tmp"))).toEqual([]);
});

test("a large file, which a thread imports, is stored or refused as a small one is", async ({
  api,
}) => {
  const id = await api.create();
  await api.ask(id, "Hello");
  const file = await exported(api, id);
  const body = JSON.stringify(file) + " ".repeat(3_000_000);
  const form = new FormData();
  form.set("file", new Blob([body]), "session.json");

  const [again, copy, cut] = await Promise.all([
    api.call("POST", "/v1/import", body),
    api.ok("POST", "/v1/import?new_id=true", form),
    api.call("POST", "/v1/import", body.slice(1)),
  ]);

  expect([again.body.code, cut.body.detail]).toEqual([
    "conflict",
    expect.stringContaining("not JSON"),
  ]);
  expect(copy.session).toEqual(await api.session(copy.session.id));
  expect((await api.ask(copy.session.id, "More")).status).toBe("answered");
});

test("Markdown keeps its shape whatever a title, a tool or a cut reply holds", async ({
  api,
  home,
  model,
}) => {
  const id = await api.create({ title: "<b>A\n# title" });
  home.write("a.md", "````\n# not a heading\n");
  model.queue(calls("execute", { command: "cat a.md" }), "Open:\n```js\nlet a", "Second.");
  await api.ask(id, "Read it");
  await api.ask(id, "More");
  expect((await home.run(["sessions", "export", id, "-o", "out.md"])).code).toBe(0);
  const headings = marked.parse(home.read("out.md")).match(/(?<=<h\d>).*(?=<\/h)/g);
  expect(headings).toEqual([
    "&lt;b&gt;A # title",
    "User",
    "Assistant",
    "Result of execute",
    "Assistant",
    "User",
    "Assistant",
  ]);
  expect(home.read("out.md")).toContain("# not a heading");
});

test("Markdown has approvals, plugins' questions and cards, and import asks for JSON", async ({
  api,
  home,
  model,
}) => {
  savePlugin(
    home,
    "paint",
    `chi.command({ name: "paint", summary: "Paint", async run(_, context) {
      const { options } = await context.ask({ text: "Which?", options: ["red", "blue"] });
      context.card({ title: "Wet", body: "Do not touch.", actions: [{ label: "Again", command: "/paint" }] });
      return "Painted " + options[0];
    } });`,
  );
  model.queue(calls("execute", { command: "git push" }), "Left alone.");
  const id = await api.create();
  await api.answer(id, (await api.command(id, "/paint")).question, { options: ["blue"] });
  await api.answer(id, (await api.ask(id, "Push")).question, {
    options: ["Deny"],
    text: "Not now",
  });
  await home.run(["sessions", "export", id, "-o", "s.md"]);
  expect(home.read("s.md")).toContain(
    "### Question\n\nWhich?\n\n- red\n- blue\n\n> Answered by main: blue\n\n" +
      "### Card: Wet\n\nDo not touch.\n\nActions: Again (/paint)\n\n```\nPainted blue",
  );
  expect(home.read("s.md")).toMatch(
    /### Approval\n\n```\n.*git push.*> Answered by main: Deny: Not now/s,
  );
  expect(await home.run(["sessions", "import", "s.md"])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("Export the session as JSON"),
  });

  await api.command(id, "/rollback conversation");
  expect(await api.get(`/v1/sessions/${id}/transcript`)).not.toContain("### Approval");
});

test("Markdown has a shell command's output once", async ({ api }) => {
  const id = await api.create();
  await api.command(id, "!echo sum=$((40 + 2))");
  expect(String(await api.get(`/v1/sessions/${id}/transcript`)).match(/sum=42/g)).toHaveLength(1);
});
