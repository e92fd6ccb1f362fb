import { expect } from "vitest";
import { calls } from "../../support/fixtures.ts";
import { test } from "./tmux.ts";

test("a command file is completed before there is a session, and the plan is shown", async ({
  home,
  model,
  terminal,
}) => {
  home.write(".claude/commands/git/fix.md", "---\ndescription: Fix an issue\n---\nMend $1.");
  model.queue(calls("update_plan", { plan: [{ step: "Find it", status: "in_progress" }] }));
  const pane = terminal();
  await pane.sees("new session");

  pane.type("/git:");
  await pane.sees(/\/git:fix +Fix an issue/);
  pane.press("Tab");
  await pane.sees("❯ /git:fix");
  pane.say("12");

  await pane.sees("[>] Find it");
  expect(model.requests[0].messages.at(-1).content).toBe("Mend 12.");
});
