import { readdirSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { ASK_DEPLOY, backdate, play } from "../support/background.ts";
import { eventually, killAndWait } from "../support/chi.ts";
import { calls, held, test } from "../support/fixtures.ts";

test("a session delegates, survives a kill, remembers, and wakes on a reminder", async ({
  home,
  model,
}) => {
  home.configure({ guardrails: ASK_DEPLOY });
  const chi = async (...args) => {
    const { code, stdout } = await home.run([...args, "--format", "json"]);
    return { code, ...JSON.parse(stdout) };
  };
  const killWorkers = () => Promise.all(home.workerPids().map(killAndWait));
  const audit = held("The audit is clean.");
  play(model, {
    "Release it": [
      { tool_calls: ["Audit", "Ship"].map((task) => ({ name: "delegate", arguments: { task } })) },
      calls("memory_write", {
        name: "release",
        scope: "project",
        description: "How to release",
        content: "Audit, then ship.",
      }),
      calls("call_tool", {
        tool: "register_reminder",
        args: { name: "health", description: "Check the release", interval_minutes: 30 },
      }),
      "Released.",
      "It is healthy.",
    ],
    Audit: [audit],
    Ship: [calls("execute", { command: "echo once >> deploy.log" }), "It is shipped."],
    "How do we release?": [calls("memory_read", { name: "release" })],
  });

  // The child's approval reaches the headless caller as the parent's own question.
  const {
    code,
    session_id: id,
    question,
  } = await chi("send", "--new", "--wait", "-m", "Release it");
  expect(code).toBe(3);
  expect(question).toMatchObject({ kind: "approval", relayed_from: expect.any(String) });

  // One child is in mid-reply and the other waits for its answer when their worker dies.
  await eventually(() =>
    model.requests.some(({ messages }) => messages.at(-1).content === "Audit"),
  );
  await killWorkers();
  audit.finish();
  const released = await chi("answer", id, "--question", question.id, "--option", "1");
  expect(released).toMatchObject({ code: 0, text: "Released." });
  expect(home.read("deploy.log")).toBe("once\n");
  const history = JSON.stringify(model.requests.at(-1).messages);
  expect(history.match(/The audit is clean|It is shipped/g)).toEqual([
    "The audit is clean",
    "It is shipped",
  ]);

  // Another model reads the memory with the overlay that the user wrote for it, which the first model does not see.
  const saved = readdirSync(home.configDir, { recursive: true }).find((path) =>
    path.endsWith("/release.md"),
  );
  home.write(join(home.configDir, saved.replace(/md$/, "other.md")), "Go slowly.\n");
  const read = (name) =>
    chi("send", "--new", "--model", name, "--wait", "-m", "How do we release?");
  expect((await read("box:other")).text).toMatch(/Audit, then ship\..*Go slowly\./s);
  const plain = (await read("box:mock")).text;
  expect(plain).toContain("Audit, then ship.");
  expect(plain).not.toContain("Go slowly.");

  // The reminder outlives a restart of its session, and then of everything.
  expect((await home.run(["sessions", "restart", id])).code).toBe(0);
  await killWorkers();
  backdate(home, id);
  const before = model.requests.findLast(({ messages }) => messages[1].content === "Release it");
  const woken = model.nextRequest();
  await home.serve();
  const { messages } = await woken;
  expect(messages.at(-1).content).toBe('[Your reminder "health" is due]\nCheck the release');
  expect(messages.slice(0, before.messages.length)).toEqual(before.messages);
  await eventually(() => home.read(home.logPath(id)).includes("It is healthy."));
});
