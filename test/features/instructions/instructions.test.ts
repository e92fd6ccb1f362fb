import { join } from "node:path";
import { expect } from "vitest";
import { test } from "../../support/fixtures.ts";

test("appended files follow AGENTS.md once each, and a missing one is skipped", async ({
  api,
  home,
  model,
}) => {
  home.write("AGENTS.md", "Rule one.");
  home.write("CLAUDE.md", "Rule two.");
  home.write(join(home.root, "house.md"), "Rule three.");
  home.configure({ append_system_prompt: ["CLAUDE.md", "AGENTS.md", "gone.md", "~/house.md"] });
  await api.ask(await api.create(), "Hello");
  const system = model.requests[0].messages[0].content;
  expect(system.match(/Rule \w+|gone\.md/g)).toEqual(["Rule one", "Rule two", "Rule three"]);
});
