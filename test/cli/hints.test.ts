import { expect } from "vitest";
import { calls, test } from "../support/fixtures.ts";

const ASK = calls("ask_user_question", { question: "Which?", options: ["Red", "Blue"] });
const json = async (home, ...args) =>
  JSON.parse((await home.run([...args, "--format", "json"])).stdout);
const follow = (home, line) => home.run(line.split(" ").slice(1));

test("a message that is queued behind a question says how to wait for it", async ({
  home,
  model,
}) => {
  model.queue(ASK, "first", "second");
  const { session_id } = await json(home, "send", "--new", "-m", "one", "--wait");
  const behind = await json(home, "send", session_id, "-m", "two", "--queue", "--wait");
  expect(behind.queued_turn_id).not.toBe(behind.turn_id);
  expect((await follow(home, behind.answer_with)).stdout).toBe("first\n");
  expect((await follow(home, behind.wait_with)).stdout).toBe("second\n");
});

test("waiting on an idle session says how to get its last outcome", async ({ home }) => {
  const { session_id } = await json(home, "send", "--new", "-m", "one", "--wait");
  const { code, stderr } = await home.run(["send", session_id, "--wait", "--timeout", "0"]);
  expect(code).toBe(4);
  expect((await follow(home, stderr.match(/outcome: (chi .*)/)[1])).stdout).toBe("pong\n");
});

test("a token that only reads is not told to answer", async ({ api, home, model, server }) => {
  model.queue(ASK);
  const id = await api.create({ prompt: "one" });
  const input = (await home.run(["token", "create", "viewer", "--scope", "read"])).stdout;
  await home.run(["remote", "add", "box", server.url, "--token-stdin"], { input });
  expect(await json(home, "--remote", "box", "send", id, "--wait")).not.toHaveProperty(
    "answer_with",
  );
  expect((await home.run(["--remote", "box", "send", id, "--wait"])).stderr).toContain(
    "the scope send",
  );
});

test("each -m is a paragraph, and a name that matches nothing gets a warning", async ({
  home,
  model,
}) => {
  const { stderr } = await home.run([
    "send",
    "--new",
    "-m",
    "a",
    "-m",
    "b",
    "--mute",
    "rle",
    "--wait",
  ]);
  expect(model.requests[0].messages.at(-1).content).toBe("a\n\nb");
  expect(stderr).toContain("no memory rle");
  expect((await home.run(["send", "--new", "-m", "/model box:mokc", "--wait"])).stdout).toContain(
    "does not list it",
  );
});

test("a plugin that did not load is reported to a script, once", async ({ home }) => {
  home.write(`${home.configDir}/plugins/guard.mjs`, "export default (;");
  const { stdout, stderr } = await home.run([
    "send",
    "--new",
    "-m",
    "hi",
    "--wait",
    "--format",
    "json",
  ]);
  const { warnings, session_id } = JSON.parse(stdout);
  expect([warnings, stderr]).toEqual([
    [expect.stringContaining("guard")],
    expect.stringContaining(warnings[0]),
  ]);
  expect(await json(home, "send", session_id, "-m", "hi", "--wait")).not.toHaveProperty("warnings");
});

test("a session with a task running is not deleted until it is stopped", async ({
  home,
  model,
}) => {
  model.queue(calls("task_create", { command: "sleep 99" }));
  const { session_id } = await json(home, "send", "--new", "-m", "go", "--wait");
  expect(await home.run(["sessions", "delete", session_id])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("tasks are running"),
  });
  await home.run(["sessions", "stop", session_id]);
  expect((await home.run(["sessions", "delete", session_id])).code).toBe(0);
});

test("a wait that ran out on an idle session is taken up without missing a turn", async ({
  home,
  model,
}) => {
  const { session_id } = await json(home, "send", "--new", "-m", "one", "--wait");
  const { wait_with } = await json(home, "send", session_id, "--wait", "--timeout", "0");
  model.queue("meanwhile");
  await home.run(["send", session_id, "-m", "two", "--wait"]);
  expect((await follow(home, wait_with)).stdout).toBe("meanwhile\n");
});

test("options that are numbers are chosen by --label, and --option says what it took", async ({
  home,
  model,
}) => {
  const ask = calls("ask_user_question", { question: "How many?", options: ["2", "3", "8"] });
  model.queue(ask, ask);
  const { session_id, question } = await json(home, "send", "--new", "-m", "go", "--wait");
  const next = await json(home, "answer", session_id, "--question", question.id, "--label", "3");
  const { stderr } = await home.run([
    "answer",
    session_id,
    "--question",
    next.question.id,
    "--option",
    "3",
  ]);
  expect(stderr).toContain('chooses "8"');
  const chosen = model.requests
    .slice(1)
    .map(({ messages }) => JSON.parse(messages.at(-1).content).selected);
  expect(chosen).toEqual([["3"], ["8"]]);
});
