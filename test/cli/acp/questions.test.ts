import { expect } from "vitest";
import { eventually } from "../../support/chi.ts";
import { calls, test } from "../../support/fixtures.ts";
import { ASK_BEFORE_TOUCH, choose, openEditor } from "./rig.ts";

const touch = calls("execute", { command: "touch made" });
const colour = (more = {}) =>
  calls("ask_user_question", { question: "Which colour?", options: ["Red", "Blue"], ...more });
const lastSent = (model) => model.requests.at(-1).messages.at(-1).content;
const named = ({ options }, name) =>
  choose(options.find((option) => name.test(option.name)).optionId);

test("the person in the editor may allow a call for the whole session", async ({ home, model }) => {
  home.configure(ASK_BEFORE_TOUCH);
  model.queue(touch, "Once.", touch, "Twice.");
  const editor = await openEditor(home);

  const turn = editor.prompt("Make it");
  const asked = await editor.nextQuestion();

  expect(asked.toolCall).toMatchObject({
    toolCallId: editor.toolCalls()[0].toolCallId,
    kind: "execute",
  });
  expect(JSON.stringify(asked.toolCall.content)).toMatch(/touch made.*Rule mine/);
  expect([...new Set(asked.options.map(({ kind }) => kind))]).toEqual([
    "allow_once",
    "allow_always",
    "reject_once",
  ]);
  expect(home.has("made")).toBe(false);

  asked.respond(named(asked, /session/));
  expect([await turn, await editor.prompt("Again")]).toEqual(["end_turn", "end_turn"]);
  expect(editor.toolCalls()).toMatchObject([{ status: "completed" }, { status: "completed" }]);
});

test("an agent that runs chi acp has only an agent's options", async ({ home, model }) => {
  home.configure({ guardrails: { ...ASK_BEFORE_TOUCH.guardrails, parent_answers: "hard" } });
  model.queue(touch);
  const editor = await openEditor(home, [], { env: { AI_AGENT: "1" } });

  const turn = editor.prompt("Make it");
  const asked = await editor.nextQuestion();
  asked.respond(choose("0"));

  expect(asked.options).toMatchObject([{ name: "Deny", kind: "reject_once" }]);
  expect([await turn, home.has("made")]).toEqual(["end_turn", false]);
});

test("an edit's approval shows its diff", async ({ home, model }) => {
  home.configure({ guardrails: { rules: [{ id: "mine", tool: "write", verdict: "ask" }] } });
  model.queue(calls("write", { path: "a.txt", content: "new\n" }));
  const editor = await openEditor(home);

  const turn = editor.prompt("Write");
  const { toolCall, respond } = await editor.nextQuestion();
  respond(choose("0"));
  await turn;

  const path = `${home.dir}/a.txt`;
  expect(toolCall.content[0]).toEqual({ type: "diff", path, oldText: null, newText: "new\n" });
});

test("a question that is answered elsewhere is taken back", async ({ home, model, api }) => {
  home.configure(ASK_BEFORE_TOUCH);
  model.queue(touch, "Left alone.");
  const editor = await openEditor(home);

  const turn = editor.prompt("Make it");
  const { signal } = await editor.nextQuestion();
  const { question } = await api.get(`/v1/sessions/${editor.sessionId}`);
  await home.run(["answer", editor.sessionId, "--question", question.id, "--option", "Deny"]);

  expect([await turn, editor.text()]).toEqual(["end_turn", "Left alone."]);
  await eventually(() => signal.aborted);
});

test("cancel during an approval ends the turn, and runs nothing", async ({ home, model }) => {
  home.configure(ASK_BEFORE_TOUCH);
  model.queue(touch);
  const editor = await openEditor(home);

  const turn = editor.prompt("Make it");
  const { respond } = await editor.nextQuestion();
  await editor.cancel();
  respond({ outcome: { outcome: "cancelled" } });

  expect([await turn, await editor.prompt("Hello")]).toEqual(["cancelled", "end_turn"]);
  expect([editor.toolCalls()[0].status, home.has("made")]).toEqual(["failed", false]);
});

test("an approval that the editor fumbles stays open, and is asked again", async ({
  home,
  model,
}) => {
  home.configure(ASK_BEFORE_TOUCH);
  model.queue(touch);
  const editor = await openEditor(home);

  const first = editor.prompt("Make it");
  (await editor.nextQuestion()).respond(choose("yes"));
  await expect(first).rejects.toThrow(/still waits for an answer.*"yes"/);

  const second = editor.prompt("Well?");
  (await editor.nextQuestion()).respond({ outcome: { outcome: "cancelled" } });
  expect([await second, home.has("made")]).toEqual(["cancelled", false]);

  const third = editor.prompt("Go on");
  (await editor.nextQuestion()).respond(choose("0"));
  expect([await third, home.has("made")]).toEqual(["end_turn", true]);
});

test("without forms, the model's question is chosen from, skipped or typed", async ({
  home,
  model,
}) => {
  const editor = await openEditor(home);
  const react = async (name) => {
    model.queue(colour());
    const turn = editor.prompt("Ask me");
    const asked = await editor.nextQuestion();
    asked.respond(named(asked, name));
    expect([asked.toolCall.title, await turn]).toEqual(["Which colour?", "end_turn"]);
  };

  await react(/Blue/);
  expect(lastSent(model)).toContain('"selected":["Blue"]');

  await react(/Skip/);
  expect(lastSent(model)).toContain("dismissed");

  await react(/next message/);
  expect(await editor.prompt("Green")).toBe("end_turn");
  expect(lastSent(model)).toContain('"freeform":"Green"');
});

test("with forms, it takes several choices and words", async ({ home, model }) => {
  model.queue(colour({ multi_select: true }), colour({ allow_freeform: false }));
  const editor = await openEditor(home, [], { capabilities: { elicitation: { form: {} } } });

  const turn = editor.prompt("Ask me");
  const several = await editor.nextQuestion();
  several.respond({ action: "accept", content: { choice: ["Red", "Blue"], text: "Mixed" } });
  const one = await editor.nextQuestion();
  one.respond({ action: "decline" });
  await turn;

  expect(several.requestedSchema.properties.choice.items.enum).toEqual(["Red", "Blue"]);
  expect(Object.keys(one.requestedSchema.properties)).toEqual(["choice"]);
  expect(model.requests[1].messages.at(-1).content).toContain(
    '{"selected":["Red","Blue"],"freeform":"Mixed"}',
  );
  expect(lastSent(model)).toContain("dismissed");
});

test("the offer to continue is shown as a call of its own", async ({ home, model }) => {
  home.configure({ turn: { max_iterations: 1 } });
  model.queue(calls("glob", { pattern: "a" }), calls("glob", { pattern: "b" }));
  const editor = await openEditor(home);

  const turn = editor.prompt("Go");
  for (const name of [/Continue/, /Stop/]) {
    const asked = await editor.nextQuestion();
    asked.respond(named(asked, name));
  }

  expect(await turn).toBe("max_turn_requests");
  expect(editor.toolCalls().map(({ kind, status }) => `${kind} ${status}`)).toEqual([
    "search completed",
    "other completed",
    "search completed",
    "other completed",
  ]);
});

test("a delegate's approval is asked in its parent's thread", async ({ home, model }) => {
  home.configure(ASK_BEFORE_TOUCH);
  model.queue(calls("delegate", { task: "Make it" }), touch, "Made.", "It is made.");
  const editor = await openEditor(home);

  const turn = editor.prompt("Delegate");
  const asked = await editor.nextQuestion();
  asked.respond(choose("0"));

  expect(asked.toolCall.title).toMatch(/^The delegate \S+ asks: touch made$/);
  expect([await turn, home.has("made")]).toEqual(["end_turn", true]);
  expect(editor.toolCalls().map(({ status }) => status)).toEqual(["completed", "completed"]);
});
