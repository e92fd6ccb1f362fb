import { expect } from "vitest";
import { test } from "../../support/fixtures.ts";

test("a new session's flags win over the config's llm_context", async ({ home }) => {
  home.configure({ llm_context: { budget_tokens: 9000 } });
  const start = (...flags) => home.run(["send", "--new", "--wait", "-m", "/llm-context", ...flags]);

  const own = await start("--llm-context-budget", "32k", "--llm-context-apply", "turn_end");
  expect(own.stdout).toMatch(/apply: turn_end.*budget_tokens: 32000/);
  expect((await start("--llm-context-budget", "off")).stdout).toContain(
    "budget_tokens: the window",
  );
  expect(await start("--llm-context-budget", "12")).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("from 4k to 10M"),
  });
});
