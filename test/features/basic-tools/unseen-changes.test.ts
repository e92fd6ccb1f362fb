import { expect } from "vitest";
import { killAndWait } from "../../support/chi.ts";
import { calls, test } from "../../support/fixtures.ts";

const OLD = "one\ntwo\nthree\n";
const SAVED = "one\ntwo\nthe person's line\nthree\n";
const CHANGES = [
  ["write", { content: "ONE\ntwo\nthree\n" }],
  ["edit", { old_text: "one", new_text: "ONE" }],
  ["edit", { old_text: "one", new_text: "ONE", replace_all: true }],
  ["edit", { start_line: 3, end_line: 3, new_text: "THREE" }],
].map(([name, args]) => calls(name, { path: "f", ...args }));
const [WRITE, EDIT_TEXT, , EDIT_LINE] = CHANGES;

const read = (range = {}) => calls("read", { path: "f", ...range });
const run = (command) => calls("execute", { command });
const together = (...replies) => ({ tool_calls: replies.flatMap((reply) => reply.tool_calls) });

/** Runs one turn with these replies, and returns its tool results. */
async function play({ api, model }, id, ...replies) {
  model.queue(...replies, "Done.");
  const { turn_id } = await api.ask(id, "go");

  const results = await api.log(id, "tool.finished");
  return results.filter((event) => event.turn_id === turn_id).map(({ message }) => message);
}
const statuses = (results) => results.map(({ tool_status }) => tool_status).join(" ");

test("no tool changes a file that a person saved, until the model has read it again", async ({
  api,
  home,
  model,
}) => {
  const chi = { api, model };
  const id = await api.create();
  home.write("f", OLD);
  await play(chi, id, read());
  home.write("f", SAVED);

  for (const { text } of await play(chi, id, ...CHANGES)) {
    expect(text).toMatch(/^Nothing was written: f has changed since.*\n\+the person's line\n/s);
  }
  // This write was made before the read's result could be seen.
  expect(statuses(await play(chi, id, together(read(), WRITE)))).toBe("ok error");
  expect(home.read("f")).toBe(SAVED);

  expect(statuses(await play(chi, id, together(EDIT_TEXT, EDIT_LINE), WRITE))).toBe("ok ok ok");
});

test("what the model saw outlasts its worker, a compaction and a fork, and holds through a link", async ({
  api,
  home,
  model,
}) => {
  const chi = { api, model };
  const id = await api.create();
  home.write("f", OLD);
  await play(chi, id, run("ln -s f link; seq 2000"), calls("read", { path: "link" }));

  model.queue("A summary.");
  await api.command(id, "/compact");
  expect(await api.log(id, "context.rewritten")).toHaveLength(1);
  await killAndWait((await api.session(id)).worker.pid);
  const fork = await api.ok("POST", `/v1/sessions/${id}/fork`, {});
  home.write("f", SAVED);

  for (const session of [id, fork.id]) {
    const [{ text }] = await play(chi, session, WRITE);
    expect(text).toContain("+the person's line");
  }
  expect(home.read("f")).toBe(SAVED);
});

test("reading one part again does not count as seeing the rest", async ({ api, home, model }) => {
  const chi = { api, model };
  const id = await api.create();
  home.write("f", OLD);
  await play(chi, id, read());
  home.write("f", SAVED);

  const top = await play(chi, id, read({ end_line: 2 }), WRITE, EDIT_LINE, EDIT_TEXT, WRITE);
  expect(statuses(top)).toBe("ok error error ok error");
  expect(top[1].text).toContain("+the person's line");

  expect(statuses(await play(chi, id, read({ start_line: 3 }), WRITE))).toBe("ok ok");
});

test("after the model's own command, it may replace quoted text but nothing blindly", async ({
  api,
  home,
  model,
}) => {
  home.write("f", OLD);
  const steps = [read(), run("echo formatted >>f"), WRITE, EDIT_LINE, EDIT_TEXT, WRITE];
  const results = await play({ api, model }, await api.create(), ...steps);

  expect(statuses(results)).toBe("ok ok error error ok error");
  expect(results[2].text).toMatch(/while your command ran.*\+formatted/s);
  expect(home.read("f")).toBe("ONE\ntwo\nthree\nformatted\n");
});

test("a file that was never read may be replaced, unless it changed after a glimpse", async ({
  api,
  home,
  model,
}) => {
  const chi = { api, model };

  for (const [glimpse, status] of [
    [run("true"), "ok"],
    [run("cat ./f | head"), "error"],
    [calls("grep", { pattern: "two" }), "error"],
  ]) {
    const id = await api.create();
    home.write("f", OLD);
    await play(chi, id, glimpse);
    await play(chi, id, run("sleep 0.05"), calls("glob", { pattern: "*" }));
    home.write("f", SAVED);
    expect(statuses(await play(chi, id, WRITE))).toBe(status);
  }

  expect(statuses(await play(chi, await api.create(), run("echo x >f"), WRITE))).toBe("ok ok");
});

test("a rollback takes back what the model saw in that turn", async ({ api, home, model }) => {
  const chi = { api, model };
  const id = await api.create();
  home.write("f", OLD);
  await play(chi, id, read());
  home.write("f", SAVED);
  await play(chi, id, read());
  await api.command(id, "/rollback");

  expect(statuses(await play(chi, id, WRITE))).toBe("error");
});
