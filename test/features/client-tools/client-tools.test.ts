import { join } from "node:path";
import { describe, expect } from "vitest";
import { LIMITS } from "../../../api/contract/limits.ts";
import { confine, results } from "../../service/confined/rig.ts";
import { eventually, killAndWait } from "../../support/chi.ts";
import { calls, test } from "../../support/fixtures.ts";
import { commitAll, git } from "../../support/folders.ts";
import { RELEASE } from "../../support/release.ts";
import { lacksSandbox } from "../../support/sandbox.ts";

const WEATHER = {
  name: "weather",
  description: "Tell a city's weather.",
  parameters: {
    type: "object",
    properties: { city: { type: "string", pattern: "^[A-Z]" } },
    required: ["city"],
    additionalProperties: false,
  },
};
const client_tools = [WEATHER];
const OSLO = calls("weather", { city: "Oslo" });

const offered = (request) => request.tools.map((tool) => tool.function.name);
const system = (request) => request.messages[0].content;
const answerPath = (id, question) => `/v1/sessions/${id}/questions/${question.id}/answer`;

describe("a call", () => {
  test("is a question whose answer is its result, and is answered once", async ({ api, model }) => {
    const id = await api.create({ client_tools });
    model.queue(OSLO, "It rains.");

    const { status, question } = await api.ask(id, "Weather?");
    expect(model.requests[0].tools.at(-1).function).toEqual(WEATHER);
    expect([status, question.kind]).toEqual(["question", "tool_call"]);
    expect(question.call).toEqual({ name: "weather", arguments: { city: "Oslo" } });

    const answers = await Promise.all(
      ["rain", "sun"].map((text) => api.call("POST", answerPath(id, question), { text })),
    );
    const winner = answers[0].status < 300 ? "rain" : "sun";
    expect(answers.filter(({ body }) => body.code === "already_answered")).toHaveLength(1);
    expect((await api.wait(id, question.turn_id)).text).toBe("It rains.");
    expect(await results(api, id)).toMatchObject([{ tool_status: "ok", text: winner }]);
  });

  test.for([
    [{ text: "no signal", is_error: true }, "error", "Error: no signal"],
    [{ is_error: true }, "error", "Error: the tool failed."],
    [{ text: "" }, "ok", "(no output)"],
    [{ text: " a\r\n\tb ", is_error: false }, "ok", " a\r\n\tb "],
    [{ dismiss: true }, "error", "The caller did not run this call."],
  ])("takes the answer %j", async ([answer, tool_status, text], { api, model }) => {
    const id = await api.create({ client_tools });
    model.queue(OSLO, "Done.");

    await api.answer(id, (await api.ask(id, "Go")).question, answer);

    expect(await results(api, id)).toMatchObject([{ tool_status, text }]);
  });

  test("stays open after an answer that is no result", async ({ api, model }) => {
    const id = await api.create({ client_tools });
    model.queue(OSLO, calls("ask_user_question", { question: "Which?", options: ["A", "B"] }));
    const { question } = await api.ask(id, "Go");

    for (const answer of [{}, { options: ["Yes"], text: "x" }]) {
      const { status, body } = await api.call("POST", answerPath(id, question), answer);
      expect([status, body.detail]).toEqual([400, expect.stringContaining("result as `text`")]);
    }

    const plain = (await api.answer(id, question, { text: "rain" })).question;
    const { body } = await api.call("POST", answerPath(id, plain), { text: "x", is_error: true });
    expect(body.detail).toContain("only for a client tool's call");
  });

  test("with bad arguments never reaches the caller", async ({ api, model }) => {
    const id = await api.create({ client_tools });
    const bad = [{}, { city: 3 }, { city: "oslo" }, { city: "Oslo", when: "now" }, '{"city":'];
    model.queue(
      { tool_calls: bad.map((args) => ({ name: "weather", arguments: args })) },
      "Sorry.",
    );

    expect((await api.ask(id, "Go")).text).toBe("Sorry.");

    expect(await api.log(id, "question.asked")).toEqual([]);
    expect((await results(api, id)).map(({ text }) => text)).toEqual(
      ["required property 'city'", "must be string", "pattern", '"when"', "not run"].map((part) =>
        expect.stringContaining(part),
      ),
    );
  });

  test("of each in a step arrives, though every worker dies between them", async ({
    api,
    home,
    model,
  }) => {
    const id = await api.create({ client_tools });
    const cities = ["Oslo", "Lima", "Oslo", "Pune", "Kobe"];
    const tool_calls = cities.map((city) => ({ name: "weather", arguments: { city } }));
    model.queue({ tool_calls }, "Done.");

    let outcome = await api.ask(id, "Go");
    for (const [index, city] of cities.entries()) {
      expect(outcome.question.call.arguments).toEqual({ city });
      await Promise.all(home.workerPids().map(killAndWait));
      outcome = await api.answer(id, outcome.question, { text: `${index}` });
    }

    expect(outcome.text).toBe("Done.");
    expect((await results(api, id)).map(({ text }) => text)).toEqual(["0", "1", "2", "3", "4"]);
  });

  test("holds no worker while it waits, and is withdrawn by a cancel", async ({ api, model }) => {
    const id = await api.create({ client_tools });
    model.queue(OSLO);
    const { question } = await api.ask(id, "Go");
    await eventually(async () => (await api.session(id)).worker === null);

    await api.ok("POST", `/v1/sessions/${id}/turns/${question.turn_id}/cancel`);

    const { body } = await api.call("POST", answerPath(id, question), { text: "late" });
    expect(body.code).toBe("already_answered");
  });

  test("is not refused by on_ask: deny, but is by a guardrail", async ({ api, home, model }) => {
    const rules = [{ id: "no-pay", tool: "pay", verdict: "deny", reason: "Not today." }];
    home.configure({ guardrails: { rules } });
    const tools = [WEATHER, { name: "pay", description: "Pay." }];
    const id = await api.create({ client_tools: tools, on_ask: "deny" });
    model.queue(calls("pay"), OSLO, "Done.");

    const outcome = await api.answer(id, (await api.ask(id, "Go")).question, { text: "rain" });

    expect([outcome.text, outcome.denied]).toEqual(["Done.", undefined]);
    expect((await results(api, id)).map((result) => result.tool_status)).toEqual(["denied", "ok"]);
  });

  test.skipIf(lacksSandbox)("is run by a confined token", async ({ api, home, model }) => {
    const ci = await confine(api, home);
    const id = await ci.create({ client_tools, instructions: "Be brief." });
    model.queue(OSLO, "Done.");

    const { question } = await ci.ask(id, "Go");

    expect((await ci.answer(id, question, { text: "no", is_error: true })).text).toBe("Done.");
  });

  test("does not make what people save meanwhile the turn's", async ({ api, home, model }) => {
    git(home.dir, "init", "-q");
    home.write("a.txt", "one\n");
    commitAll(home.dir);
    const id = await api.create({ client_tools });
    model.queue(calls("execute", { command: "echo x > turn.txt" }), OSLO, "Done.");

    const { question } = await api.ask(id, "Go");
    await eventually(async () => (await api.session(id)).worker === null);
    home.write("a.txt", "mine\n");
    await api.answer(id, question, { text: "rain" });
    await api.command(id, "/rollback");

    expect([home.read("a.txt"), home.has("turn.txt")]).toEqual(["mine\n", false]);
  });
});

describe("a creation", () => {
  const schema = (parameters) => [{ ...WEATHER, parameters }];
  const many = Array.from({ length: 101 }, (_, index) => ({ ...WEATHER, name: `t${index}` }));

  test("is refused with the cause, and leaves no session", async ({ api }) => {
    const cases = [
      [[{ ...WEATHER, name: "read" }], 400, "chi has a tool of that name"],
      [[{ ...WEATHER, name: "call_tool" }], 400, "chi has a tool of that name"],
      [[{ ...WEATHER, name: "mcp_a_b" }], 400, "MCP tools"],
      [[{ ...WEATHER, name: "get weather" }], 400, "letters, digits"],
      [[WEATHER, WEATHER], 400, "given twice"],
      [[{ ...WEATHER, input_schema: {} }], 400, "input_schema"],
      [schema({ type: "string" }), 400, 'the type "object"'],
      [schema({ properties: { a: { type: "text" } } }), 400, "not a usable JSON Schema"],
      [schema({ properties: { a: { $ref: "other.json" } } }), 400, "point into the schema"],
      [many, 400, "100"],
      [[{ ...WEATHER, description: "x".repeat(LIMITS.client_tools_bytes) }], 413, "over the limit"],
    ];

    for (const [tools, status, part] of cases) {
      const { body } = await api.call("POST", "/v1/sessions", {
        dir: api.dir,
        client_tools: tools,
      });
      expect([body.status, body.detail]).toEqual([status, expect.stringContaining(part)]);
    }
    const instructions = "x".repeat(LIMITS.instructions_bytes + 1);
    const { body } = await api.call("POST", "/v1/sessions", { dir: api.dir, instructions });
    expect([body.code, body.detail]).toEqual([
      "too_large",
      expect.stringContaining("instructions"),
    ]);
    expect((await api.get("/v1/sessions")).items).toEqual([]);
  });

  test("offers the tools under any toolkit, unless one is removed by name", async ({
    api,
    model,
  }) => {
    const cases = [{ toolkit: "lean" }, { no_tools: ["*"] }, { no_tools: ["weather"] }];
    for (const fields of cases) await api.ask(await api.create({ client_tools, ...fields }), "Go");

    const [lean, alone, removed] = model.requests.map(offered);
    expect(lean).toContain("weather");
    expect(alone).toEqual(["weather"]);
    expect(removed).not.toContain("weather");
  });

  test("warns when a tool hides a plugin's", async ({ api, home, model }) => {
    const plugin = `export default (chi) =>
      chi.tool({ name: "weather", description: "Mine.", run: () => "plugin" });`;
    home.write(join(home.configDir, "plugins/weather.mjs"), plugin);
    const id = await api.create({ client_tools });
    model.queue(OSLO, "Done.");

    const outcome = await api.answer(id, (await api.ask(id, "Go")).question, { text: "rain" });

    expect(outcome.warnings).toEqual([expect.stringContaining("hides a plugin's tool")]);
  });

  test("takes the config's defaults, unless it gives its own", async ({ api, home }) => {
    home.configure({ session: { instructions: "Be brief.", client_tools } });

    const usual = await api.session(await api.create());
    const bare = await api.session(await api.create({ instructions: "", client_tools: [] }));

    expect(usual).toMatchObject({ instructions: "Be brief.", client_tools });
    expect([bare.instructions, bare.client_tools]).toEqual([undefined, undefined]);
  });

  test("has log format 2 for tools alone", async ({ api, home }) => {
    const ids = [await api.create({ client_tools }), await api.create({ instructions: "Hi." })];

    const formats = await Promise.all(ids.map(async (id) => (await api.log(id))[0].format));
    expect(formats).toEqual([2, 1]);

    if (!RELEASE) return;
    home.bin = RELEASE;
    expect((await home.run(["send", ids[0], "-m", "Go"])).stderr).toContain("has format 2");
  });
});

describe("a child", () => {
  const fields = { client_tools, instructions: "Answer in Norwegian." };

  test("that is a fork, a chain or an import keeps the instructions and tools", async ({
    api,
    model,
  }) => {
    const id = await api.create(fields);
    const exported = await api.get(`/v1/sessions/${id}/export`);
    const children = [
      (await api.ok("POST", `/v1/sessions/${id}/fork`)).id,
      (await api.ok("POST", "/v1/import?new_id=true", exported)).session.id,
      (await api.ok("POST", "/v1/sessions", { continues: id })).session.id,
    ];

    for (const child of children) {
      model.queue(OSLO);
      expect((await api.ask(child, "Go")).question.call.name).toBe("weather");
      expect(system(model.requests.at(-1))).toMatch(/\n\nAnswer in Norwegian\.$/);
    }
  });

  test("that is a chain may replace them", async ({ api }) => {
    const body = { continues: await api.create(fields), instructions: "New.", client_tools: [] };

    const { session } = await api.ok("POST", "/v1/sessions", body);

    expect([session.instructions, session.client_tools]).toEqual(["New.", undefined]);
  });

  test("that is an import is checked like a request", async ({ api }) => {
    const exported = await api.get(`/v1/sessions/${await api.create(fields)}/export`);
    const edited = exported.toString().replace('"weather"', '"execute"');

    const { body } = await api.call("POST", "/v1/import?new_id=true", edited);

    expect(body.detail).toContain("chi has a tool of that name");
  });

  test("that is a delegate keeps the instructions alone", async ({ api, model }) => {
    model.queue(calls("delegate", { task: "Count the files" }));
    await api.ask(await api.create(fields), "Go");

    const request = await eventually(() =>
      model.requests.find((each) => !offered(each).includes("delegate")),
    );
    expect(system(request)).toContain("Answer in Norwegian.");
    expect(offered(request)).not.toContain("weather");
  });
});
