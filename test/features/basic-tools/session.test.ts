import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { calls, test } from "../../support/fixtures.ts";
import { lacksSandbox } from "../../support/sandbox.ts";

async function getResults(api, model, ...replies) {
  model.queue(...replies, "Done.");
  const id = await api.create();
  await api.ask(id, "go");
  return (await api.log(id, "tool.finished")).map(({ message }) => message);
}

test("a read grows with the window, unless the config sets a limit", async ({
  api,
  home,
  model,
}) => {
  home.write("big.py", `${"x".repeat(40)}\n`.repeat(3000));
  const read = calls("read", { path: "big.py", start_line: 1, end_line: 3000 });
  const getLastLine = async (config) => {
    home.configure(config);
    const [{ text }] = await getResults(api, model, read);
    return Number(text.match(/^\d+(?=\tx)/gm).at(-1));
  };

  expect(await getLastLine({ models: { mock: { window_tokens: 200_000 } } })).toBe(3000);
  expect(await getLastLine({ max_tool_output_chars: 10_000 })).toBeLessThan(250);
  expect(
    await getLastLine({
      max_tool_output_chars: undefined,
      models: { mock: { window_tokens: 32_000 } },
    }),
  ).toBeLessThan(600);
});

test.for([{}, { tool: "read" }])(
  "no tool shows a file that a rule denies (%j)",
  async (fields, { api, home, model }) => {
    const rule = { id: "pay", path: "payroll/**", verdict: "deny", reason: "private", ...fields };
    home.configure({ guardrails: { rules: [rule] } });
    home.write("payroll/alice.csv", "name\nwage,\u00a090000\n");
    home.write("notes.txt", "wage policy\n");
    const path = "payroll/alice.csv";

    const results = await getResults(
      api,
      model,
      calls("grep", { pattern: "wage", context: 2 }),
      calls("glob", { pattern: "**/*" }),
      calls("read", { path: "." }),
      calls("read", { path: "payrol/alice.cs" }),
      calls("grep", { pattern: "wage", glob: "payroll/*" }),
      calls("grep", { pattern: "wage", path }),
      calls("edit", { path, old_text: "wage, 9", new_text: "x" }),
      calls("edit", { path, old_text: "name", new_text: "who" }),
      calls("write", { path, content: "x" }),
    );

    const texts = results.map(({ text }) => text);
    expect(texts.slice(0, 3)).toEqual(["notes.txt:1:wage policy", "notes.txt", "notes.txt"]);
    expect(texts[3]).not.toContain("Did you mean");
    expect(JSON.stringify(results)).not.toContain("90000");
  },
);

test("a search does not show unasked what a rule asks about", async ({ api, home, model }) => {
  const rule = { id: "pay", path: "payroll/**", verdict: "ask", reason: "private" };
  home.configure({ guardrails: { rules: [rule] } });
  home.write("payroll/alice.csv", "wage,90000\n");
  const id = await api.create();

  model.queue(
    calls("grep", { pattern: "wage" }),
    calls("grep", { pattern: "wage", path: "payroll" }),
  );
  const { question } = await api.ask(id, "go");
  await api.answer(id, question, { options: ["Allow once"] });

  const texts = (await api.log(id, "tool.finished")).map(({ message }) => message.text);
  expect(texts).toEqual([expect.stringContaining("No matches"), "payroll/alice.csv:1:wage,90000"]);
});

test.skipIf(lacksSandbox)(
  "a sandbox cannot tell from a cwd what is outside",
  async ({ api, home, model }) => {
    home.configure({ guardrails: { enabled: false } });
    const id = await api.create({ sandbox: "workspace" });
    for (const cwd of ["~/private", "~/missing"]) {
      model.queue(calls("delegate", { task: "hi", cwd }), calls("execute", { command: "ls", cwd }));
    }
    model.queue("Done.");
    mkdirSync(join(home.env.HOME, "private"), { recursive: true });
    await api.ask(id, "go");

    const results = await api.log(id, "tool.finished");
    const texts = results.map(({ message }) => message.text.replace(/private|missing/, "NAME"));
    expect(texts[0]).toContain("The sandbox may not read");
    expect(texts.slice(0, 2)).toEqual(texts.slice(2));
  },
);
