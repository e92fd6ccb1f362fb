// `chi acp` under acpx, a headless client from another project.
import { execFile } from "node:child_process";
import { describe, expect } from "vitest";
import { CHI, eventually, type Home } from "../../support/chi.ts";
import { calls, held, test } from "../../support/fixtures.ts";
import { ASK_BEFORE_TOUCH, laptopOf, viewOf } from "./rig.ts";
import { findViolations } from "./schema.ts";

/** `.ci/tools.sh` installs it. It claims a newer Node than chi does, so it is no dependency. */
const ACPX = process.env.CHI_TEST_ACPX;

function acpxOf(machine: Home, flags: string[]) {
  const agent = [process.execPath, CHI, "acp", ...flags].map((word) => `"${word}"`).join(" ");

  const run = (...args: string[]) =>
    new Promise((resolve) => {
      const argv = [ACPX, "--agent", agent, "--format", "json", ...args];
      const options = { cwd: machine.dir, env: machine.env };

      const child = execFile(process.execPath, argv, options, (_error, stdout, stderr) =>
        resolve({ stdout: stdout.trimEnd(), stderr, exitCode: child.exitCode }),
      );
      child.stdin.end();
    });

  /** For a command whose output is the messages of both sides, each of which must be valid. */
  const talk = async (...args: string[]) => {
    const { stdout, stderr, exitCode } = await run(...args);
    const messages = stdout.split("\n").map((line) => JSON.parse(line));
    expect(messages.length, stdout + stderr).toBeGreaterThan(1);
    expect(findViolations(messages)).toEqual([]);

    const stopReason = messages.findLast(({ result }) => result?.stopReason)?.result.stopReason;
    return { ...viewOf(() => messages), messages, exitCode, stopReason };
  };

  return { run, talk, machine };
}

describe.skipIf(!ACPX).each(["locally", "through a remote"])("acpx %s", (where) => {
  async function connect(home: Home) {
    if (where === "locally") return acpxOf(home, []);
    return acpxOf(laptopOf(await home.serve()), ["--remote", "box", "--dir", home.dir]);
  }

  test("sees thinking, a plan, a diff and the answer, and approves a command", async ({
    home,
    model,
  }) => {
    home.configure(ASK_BEFORE_TOUCH);
    home.write("a.txt", "one\ntwo\n");
    model.queue(
      {
        reasoning: "Plan first.",
        ...calls("update_plan", { plan: [{ step: "Edit", status: "in_progress" }] }),
      },
      calls("edit", { path: "a.txt", old_text: "two", new_text: "2" }),
      calls("execute", { command: "touch made" }),
      "All done.",
    );
    const { talk, machine } = await connect(home);

    const seen = await talk("--approve-all", "exec", "Do it");

    expect([seen.exitCode, seen.stopReason, seen.text()]).toEqual([0, "end_turn", "All done."]);
    expect(seen.text("agent_thought_chunk")).toBe("Plan first.");
    expect(seen.updates("plan")).toMatchObject([
      { entries: [{ content: "Edit", status: "in_progress" }] },
    ]);

    const path = `${machine.dir}/a.txt`;
    expect(seen.toolCalls()).toMatchObject([
      { kind: "think", status: "completed" },
      {
        kind: "edit",
        status: "completed",
        locations: [{ path, line: 2 }],
        content: [{ type: "diff", path, oldText: "one\ntwo\n", newText: "one\n2\n" }],
      },
      { kind: "execute", status: "completed", title: "touch made" },
    ]);
    expect([home.read("a.txt"), home.has("made")]).toEqual(["one\n2\n", true]);
  });

  test("denies a command, with a model of its choice", async ({ home, model }) => {
    home.configure({
      ...ASK_BEFORE_TOUCH,
      hosts: { box: { url: model.url, api: "openai" }, other: { url: model.url, api: "openai" } },
    });
    model.queue(calls("execute", { command: "touch made" }), "Left alone.");
    const { talk } = await connect(home);

    const seen = await talk("--deny-all", "--model", "other:mock", "exec", "Do it");

    expect(seen.toolCalls()).toMatchObject([{ status: "failed", rawOutput: { status: "denied" } }]);
    expect([seen.text(), home.has("made")]).toEqual(["Left alone.", false]);
    expect((await home.run(["sessions", "list", "--format", "json"])).stdout).toContain(
      "other:mock",
    );
  });

  test("keeps a session across processes, cancels its turn and lists it", async ({
    home,
    model,
  }) => {
    const { run, talk, machine } = await connect(home);
    const reply = held("Working");
    model.queue("Noted.", reply);

    expect((await run("sessions", "new")).exitCode).toBe(0);

    // From its first prompt on, acpx keeps a process in the background until it is closed.
    try {
      expect((await talk("prompt", "Remember 42")).text()).toBe("Noted.");

      const second = talk("prompt", "Go on");
      await Promise.race([second, eventually(() => model.requests.length === 2)]);
      expect((await run("cancel")).exitCode).toBe(0);

      expect((await second).stopReason).toBe("cancelled");
      expect(JSON.stringify(model.requests[1].messages)).toContain("Remember 42");
      expect(JSON.parse((await run("sessions", "list")).stdout).sessions).toMatchObject([
        { title: "Remember 42", cwd: where === "locally" ? machine.dir : expect.any(String) },
      ]);
    } finally {
      await run("sessions", "close");
    }
  });

  test("is told why a turn failed", async ({ home, model }) => {
    model.queue({ status: 401, body: { error: { message: "That key has expired" } } });
    const { talk } = await connect(home);

    const { exitCode, messages } = await talk("exec", "Hello");

    expect(exitCode).not.toBe(0);
    expect(messages.find(({ error }) => error).error).toMatchObject({
      message: expect.stringContaining("That key has expired"),
      data: { code: "auth" },
    });
  });
});

test("the check against the schema finds a wrong update and a wrong response", () => {
  const update = { sessionUpdate: "tool_call", toolCallId: "1", title: "x", kind: "write" };
  const violations = findViolations([
    { jsonrpc: "2.0", method: "session/update", params: { sessionId: "s", update } },
    { jsonrpc: "2.0", id: 1, method: "session/prompt", params: { sessionId: "s", prompt: [] } },
    { jsonrpc: "2.0", id: 1, result: { stopReason: "canceled" } },
  ]);

  expect(violations).toEqual([
    expect.stringContaining("write"),
    expect.stringContaining("canceled"),
  ]);
});

test.skipIf(!ACPX)(
  "the worker outlives acpx, which ends every process below its agent",
  async ({ home }) => {
    home.configure({ default: { model: "demo" } });

    await acpxOf(home, []).talk("exec", "Hello");

    expect(home.workerPids()).toHaveLength(1);
  },
);
