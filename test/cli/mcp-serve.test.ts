import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { expect, onTestFinished } from "vitest";
import { lastText } from "../features/plugins/rig.ts";
import { CHI, Home } from "../support/chi.ts";
import { calls, held, test } from "../support/fixtures.ts";
import { startMockModel } from "../support/mock-model.ts";

async function connect(home: Home, ...flags: string[]) {
  const client = new Client({ name: "test", version: "1" });
  const args = [CHI, "mcp", "serve", ...flags];
  await client.connect(
    new StdioClientTransport({ command: process.execPath, args, env: home.env, cwd: home.dir }),
  );
  onTestFinished(() => client.close());
  const call = async (name, given = {}) => {
    const { content, isError } = await client.callTool({ name, arguments: given }, undefined, {
      timeout: 100_000,
    });
    return { ...JSON.parse(content[0].text), isError };
  };
  return { client, call };
}

test("the official client starts, lists, asks and answers, always as a parent", async ({
  home,
  model,
}) => {
  home.configure({
    guardrails: {
      parent_answers: "standard",
      rules: [{ id: "mine", command: "touch", verdict: "ask" }],
    },
  });
  const { client, call } = await connect(home, "--wait", "90");
  const { tools } = await client.listTools();
  expect(tools.map(({ name }) => name)).toEqual([
    "chi_sessions",
    "chi_start",
    "chi_ask",
    "chi_wait",
    "chi_answer",
  ]);
  model.queue("Hello.", calls("execute", { command: "touch made" }), "Left alone.");
  const { session, ...started } = await call("chi_start", {
    prompt: "/etc/hosts is only a path",
    title: "Mine",
  });
  expect(started).toMatchObject({ status: "done", answer: "Hello.", isError: false });
  expect((await call("chi_sessions")).sessions).toMatchObject([
    { session, title: "Mine", dir: home.dir },
  ]);

  const { status, question } = await call("chi_ask", { session, prompt: "make it" });
  expect([status, question.allowed_options]).toEqual(["waiting_for_answer", ["Deny"]]);
  const answer = (fields) => call("chi_answer", { session, question_id: question.id, ...fields });
  expect(await answer({ option: 1 })).toMatchObject({
    isError: true,
    reason: "parent_answers_refused",
  });
  expect(await answer({ option: "deny", text: "Not now" })).toMatchObject({
    status: "done",
    answer: "Left alone.",
  });
  for (const prompt of ["!touch made", "/model other"]) {
    expect(await call("chi_ask", { session, prompt })).toMatchObject({
      isError: true,
      reason: "command_refused",
      detail: expect.stringContaining("cannot be"),
    });
  }
  expect(home.has("made")).toBe(false);
  expect(await call("chi_wait", { token: "nonsense" })).toMatchObject({ reason: "bad_token" });
  const unknown = session.startsWith("f") ? "0000" : "ffff";
  expect(await call("chi_ask", { session: unknown, prompt: "hi" })).toMatchObject({
    reason: "not_found",
  });
});

test("a slow turn gives a token, which outlasts the connection", async ({ home, model }) => {
  const slow = held("At last.");
  model.queue(slow);
  const first = await connect(home, "--wait", "0.1");
  const { status, session, token } = await first.call("chi_start", { prompt: "work" });
  expect(status).toBe("running");
  expect(await first.call("chi_ask", { session, prompt: "more" })).toMatchObject({
    reason: "busy",
    detail: expect.stringContaining(`the token ${token}`),
  });
  await first.client.close();

  const second = await connect(home, "--wait", "90");
  slow.finish();
  expect(await second.call("chi_wait", { token })).toMatchObject({
    status: "done",
    answer: "At last.",
  });
});

test("the server exits when its input ends, and prints nothing of its own", async ({ home }) => {
  expect(await home.run(["mcp", "serve"])).toEqual({ code: 0, stdout: "", stderr: "" });
});

test("one chi drives a second, remote one through MCP", async ({ home, model }) => {
  const farModel = await startMockModel();
  const far = new Home(farModel.url);
  onTestFinished(() => far.close().then(farModel.close));
  const server = await far.serve();
  await home.run(["remote", "add", "box", server.url, "--token-stdin"], { input: server.token });
  const args = [CHI, "mcp", "serve", "--remote", "box", "--wait", "90"];
  home.configure({ mcpServers: { box: { command: process.execPath, args, timeout: 100 } } });

  farModel.queue(
    calls("ask_user_question", { question: "Which colour?", options: ["Red", "Blue"] }),
    calls("write", { path: "colour.txt", content: "Blue" }),
    "Painted.",
  );
  model.queue(calls("find_tools", { query: "start session" }));
  model.queue(
    calls("call_tool", { tool: "box/chi_start", args: { dir: far.dir, prompt: "Paint it" } }),
  );
  model.respond((request) => {
    const { session, question, answer } = JSON.parse(lastText(request));
    if (!question) return `The box says: ${answer}`;
    return calls("call_tool", {
      tool: "box/chi_answer",
      args: { session, question_id: question.id, option: "Blue" },
    });
  });
  const { stdout } = await home.run(["send", "--new", "-m", "Have the box paint it", "--wait"]);

  expect(stdout).toBe("The box says: Painted.\n");
  expect(lastText(model.requests[1])).toContain("box/chi_start");
  expect(lastText(farModel.requests[1])).toContain("Blue");
  expect([far.read("colour.txt"), home.has("colour.txt")]).toEqual(["Blue", false]);
});
