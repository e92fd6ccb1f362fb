import { expect } from "vitest";
import { eventually, isAlive } from "../support/chi.ts";
import { calls, test } from "../support/fixtures.ts";

const ASK = calls("ask_user_question", { question: "Which?", options: ["Red", "Blue"] });
const RISKY = calls("execute", { command: "echo ran >> ran.txt" });
const RULES = [
  { id: "careful", tool: "shell", command: "echo ran", verdict: "ask", reason: "it appends" },
];
const PARENT = { "chi-actor": "parent" };
const answerPath = (id, question) => `/v1/sessions/${id}/questions/${question.id}/answer`;
const lastText = (model) => model.requests.at(-1).messages.at(-1).content;

test("a question costs no process while it waits, and only its first answer counts", async ({
  api,
  model,
}) => {
  model.queue(ASK, "Blue it is.");
  const id = await api.create();
  const { status, question } = await api.ask(id, "paint");
  expect(status).toBe("question");
  expect(question).toMatchObject({
    kind: "question",
    text: "Which?",
    allowed_options: ["Red", "Blue"],
  });
  const { worker } = await api.session(id);
  await eventually(() => !worker || !isAlive(worker.pid));

  expect(await api.session(id)).toMatchObject({ status: "waiting", worker: null });
  expect(await api.get(`/v1/sessions/${id}/busy?queue=true`)).toMatchObject({
    reason: "question_pending",
    question,
  });
  expect((await api.call("POST", `/v1/sessions/${id}/restart`)).body.reason).toBe(
    "question_pending",
  );
  const wrong = await api.call("POST", answerPath(id, question), { options: ["Green"] });
  expect(wrong.body).toMatchObject({
    status: 400,
    detail: expect.stringContaining('"Red", "Blue"'),
  });
  expect((await api.call("POST", answerPath(id, { id: "q_0" }), { options: ["Red"] })).status).toBe(
    404,
  );

  const both = await Promise.all(
    [1, 2].map(() => api.call("POST", answerPath(id, question), { options: ["blue"] })),
  );
  expect(both.map(({ status }) => status).sort()).toEqual([200, 409]);
  expect((await api.wait(id, question.turn_id)).text).toBe("Blue it is.");
  expect(JSON.parse(lastText(model))).toEqual({ selected: ["Blue"], freeform: null });
  expect(await api.log(id, "turn.resumed")).toEqual([]);
});

test("a steer waits behind a question, and cancel withdraws the question", async ({
  api,
  model,
}) => {
  model.queue(ASK);
  const id = await api.create();
  const { question, turn_id } = await api.ask(id, "paint");
  expect(await api.ask(id, "hurry")).toMatchObject({ status: "question", turn_id });
  expect((await api.command(id, "/title Paint")).status).toBe("command");

  await api.ok("POST", `/v1/sessions/${id}/turns/${turn_id}/cancel`);
  expect(await api.session(id)).toMatchObject({ status: "idle", question: null, title: "Paint" });
  expect((await api.call("POST", answerPath(id, question), { options: ["Red"] })).status).toBe(409);
});

test("an approval shows the command, its rule and reason, and a denial reaches the model", async ({
  api,
  home,
  model,
}) => {
  home.configure({ guardrails: { rules: RULES } });
  model.queue(RISKY);
  const id = await api.create();
  const { question } = await api.ask(id, "go");
  expect(question.text).toMatch(/echo ran >> ran.txt.*careful.*it appends/s);
  expect([question.options[0], question.options.at(-1)]).toEqual(["Allow once", "Deny"]);
  expect((await api.get(`/v1/sessions/${id}/busy`)).reason).toBe("approval_pending");
  const conditional = { options: ["Allow once"], text: "but only this" };
  expect(
    (await api.call("POST", `/v1/sessions/${id}/questions/${question.id}/answer`, conditional))
      .status,
  ).toBe(400);

  await api.answer(id, question, { options: ["Deny"], text: "not today" });
  expect(lastText(model)).toBe("The user denied this call: not today");
  expect(home.has("ran.txt")).toBe(false);
});

test("an approval names the folder of a command that would run in another", async ({
  api,
  home,
  model,
}) => {
  model.queue(
    calls("execute", { command: "git reset --hard", cwd: ".." }),
    calls("execute", { command: "git push" }),
  );
  const id = await api.create();
  const { question } = await api.ask(id, "go");
  expect([question.approval.cwd, question.text]).toEqual([
    home.root,
    expect.stringContaining(`In ${home.root}\n`),
  ]);
  expect(
    (await api.answer(id, question, { options: ["Deny"] })).question.approval,
  ).not.toHaveProperty("cwd");
});

test("an approval of a file change shows its diff", async ({ api, home, model }) => {
  home.write(".env", "KEY=old\n");
  model.queue(calls("edit", { path: ".env", old_text: "old", new_text: "new" }));
  const { question } = await api.ask(await api.create(), "go");
  expect(question.approval.preview).toMatch(/-KEY=old\n\+KEY=new/);
});

test("an edit of lines that have moved since its diff was shown is asked about again", async ({
  api,
  home,
  model,
}) => {
  home.write(".env", "A=1\nKEY=old\n");
  model.queue(
    calls("edit", { path: ".env", start_line: 2, end_line: 2, new_text: "KEY=new" }),
    "done",
  );
  const id = await api.create();
  const { question } = await api.ask(id, "go");
  expect(question.approval).toMatchObject({
    rule: "secret-files",
    preview: expect.stringContaining("-KEY=old\n+KEY"),
  });

  home.write(".env", "A=1\nB=2\nKEY=old\n");
  const { question: again } = await api.answer(id, question, { options: ["Allow once"] });
  expect(again.approval.preview).toContain("-B=2\n+KEY=new");
  expect(home.read(".env")).toBe("A=1\nB=2\nKEY=old\n");
  expect((await api.answer(id, again, { options: ["Allow once"] })).text).toBe("done");
  expect(home.read(".env")).toBe("A=1\nKEY=new\nKEY=old\n");
});

test("an edit that asks and cannot be made says so, and fails as a call and not as a turn", async ({
  api,
  home,
  model,
}) => {
  home.write(".env", "KEY=old\n");
  model.queue(calls("edit", { path: ".env", old_text: "KEY=guess", new_text: "new" }), "done");
  const id = await api.create();
  const { question } = await api.ask(id, "go");
  expect(question.approval.preview).toContain("would fail: old_text was not found");
  expect((await api.answer(id, question, { options: ["Allow once"] })).text).toBe("done");
  expect(model.requests.at(-1).messages.at(-1).content).toMatch(/^old_text was not found/);
});

test("an approval for the session holds until /guardrails revokes it", async ({
  api,
  home,
  model,
}) => {
  home.configure({ guardrails: { rules: RULES } });
  model.queue(RISKY, RISKY, "twice", RISKY);
  const id = await api.create();
  const { question } = await api.ask(id, "go");
  expect((await api.answer(id, question, { options: ["Allow for this session"] })).text).toBe(
    "twice",
  );
  expect(home.read("ran.txt")).toBe("ran\nran\n");

  const listed = (await api.command(id, "/guardrails")).text;
  expect(listed).toContain("careful");
  const approval = listed.match(/^\s*([0-9a-f]{6,})\b.*echo ran/m)[1];
  expect((await api.command(id, `/guardrails revoke ${approval}`)).status).toBe("command");
  expect((await api.ask(id, "again")).status).toBe("question");
});

test("a rule that is added while an approval waits still denies", async ({ api, home, model }) => {
  home.configure({ guardrails: { rules: RULES } });
  model.queue(RISKY);
  const id = await api.create();
  const { question } = await api.ask(id, "go");
  home.configure({ guardrails: { rules: [{ ...RULES[0], verdict: "deny" }] } });
  await api.answer(id, question, { options: ["Allow once"] });
  expect(lastText(model)).toContain("Denied by the rule careful");
  expect(home.has("ran.txt")).toBe(false);
});

test.for([
  ["soft", "admin", ["Allow once", "Deny"]],
  ["standard", "admin", ["Deny"]],
  ["hard", "admin", ["Deny"]],
  ["soft", "send", ["Deny"]],
])(
  "under %s, a parent with %s may choose %j",
  async ([level, scope, allowed], { api, home, model }) => {
    home.configure({ guardrails: { rules: RULES, parent_answers: level } });
    const token = (await home.run(["token", "create", "bot", "--scope", scope])).stdout.trim();
    const parent = api.as(token, scope === "send" ? { "chi-actor": "person" } : PARENT);
    model.queue(RISKY);
    const id = await parent.create();
    const { question } = await parent.ask(id, "go");
    expect(question.allowed_options).toEqual(allowed);
    expect((await parent.log(id, "question.asked"))[0].question.allowed_options).toEqual(allowed);

    for (const label of question.options.filter((option) => !allowed.includes(option))) {
      const { body } = await parent.call("POST", answerPath(id, question), { options: [label] });
      expect(body).toMatchObject({ status: 403, code: "parent_answers_refused", options: allowed });
    }
    await parent.answer(id, question, { options: [allowed[0]] });
    expect(home.has("ran.txt")).toBe(allowed[0] !== "Deny");
    expect((await api.log(id, "question.answered"))[0].by).toEqual({
      token: "bot",
      scope,
      parent: true,
    });
  },
);

test("no parent may allow a change to chi's own config", async ({ api, home, model }) => {
  model.queue(
    calls("write", {
      path: `${home.configDir}/config.yml`,
      content: "guardrails: {enabled: false}",
    }),
  );
  const { question } = await api.with(PARENT).ask(await api.create(), "go");
  expect(question.allowed_options).toEqual(["Deny"]);
});

test("a session's level only tightens the config's, and only a person loosens it again", async ({
  api,
  home,
}) => {
  home.configure({ guardrails: { parent_answers: "standard" } });
  const created = await api.ok("POST", "/v1/sessions", { dir: home.dir, parent_answers: "soft" });
  expect(created).toMatchObject({
    session: { parent_answers: "standard" },
    warnings: [expect.stringContaining("capped")],
  });
  const { id } = created.session;
  const [parent, path] = [api.with(PARENT), `/v1/sessions/${id}`];

  expect((await parent.command(id, "/parent-answers hard")).text).toBe("parent_answers: hard");
  expect((await parent.call("PATCH", path, { parent_answers: "standard" })).body.code).toBe(
    "parent_answers_refused",
  );
  const loosening = { prompt: "/parent-answers standard", commands: true };
  expect((await parent.call("POST", `${path}/turns`, loosening)).body.code).toBe(
    "parent_answers_refused",
  );
  expect((await parent.ok("POST", `${path}/fork`)).parent_answers).toBe("hard");
  expect((await api.ok("PATCH", path, { parent_answers: "soft" })).parent_answers).toBe("standard");
});

test("the step limit offers to continue; Stop, or a new message, ends the turn as limit", async ({
  api,
  home,
  model,
}) => {
  home.configure({ turn: { max_iterations: 2 } });
  model.respond(() => calls("execute", { command: `echo ${model.requests.length}` }));
  const id = await api.create({ parent_answers: "hard" });
  const first = await api.ask(id, "go");
  expect(first.question).toMatchObject({ kind: "continue", options: ["Continue", "Stop"] });
  expect((await api.call("POST", `/v1/sessions/${id}/restart`)).body.reason).toBe(
    "continue_offered",
  );
  expect((await api.call("POST", answerPath(id, first.question), { dismiss: true })).status).toBe(
    400,
  );
  for (const [path, body] of [
    [answerPath(id, first.question), { options: ["Continue"] }],
    [`/v1/sessions/${id}/turns`, { prompt: "/continue", commands: true }],
  ]) {
    expect((await api.with(PARENT).call("POST", path, body)).body.code).toBe(
      "parent_continue_refused",
    );
  }

  expect(await api.command(id, "/continue")).toMatchObject({
    status: "question",
    turn_id: first.turn_id,
  });
  expect(model.requests).toHaveLength(4);
  const next = await api.send(id, "something else");
  expect(next.delivery).toBe("started");
  expect((await api.wait(id, first.turn_id)).status).toBe("limit");
  const { question } = await api.wait(id, next.turn_id);
  expect(await api.answer(id, question, { options: ["Stop"], text: "enough" })).toMatchObject({
    status: "limit",
    detail: expect.stringContaining("enough"),
  });
  model.respond(() => "fine");
  expect((await api.ask(id, "and now")).text).toBe("fine");
});

test("commands do not inherit tokens or the hosts' keys", async ({ home, model }) => {
  home.configure({ hosts: { box: { url: model.url, api: "openai", api_key_env: "BOX_KEY" } } });
  const env = {
    BOX_KEY: "secret-1",
    OPENAI_API_KEY: "secret-2",
    CHI_TOKEN: "secret-3",
    KEPT: "visible",
  };
  model.queue(calls("execute", { command: "env" }));
  expect((await home.run(["send", "--new", "-m", "go", "--wait"], { env })).code).toBe(0);
  expect(lastText(model)).toContain("KEPT=visible");
  expect(lastText(model)).not.toContain("secret-");
  expect(model.headers[0].authorization).toBe("Bearer secret-1");
});
