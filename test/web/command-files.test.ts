import { expect } from "vitest";
import { calls } from "../support/fixtures.ts";
import { test } from "./fixtures.ts";

test("the page completes a command file, shows the plan, and trusts a project", async ({
  api,
  home,
  model,
  open,
}) => {
  home.write(".claude/commands/git/fix.md", "---\ndescription: Fix <b>it</b>\n---\nMend $1.");
  home.write(".mcp.json", JSON.stringify({ mcpServers: { docs: { command: "true" } } }));
  model.queue(calls("update_plan", { plan: [{ step: "Find it", status: "in_progress" }] }));
  const page = await open(await api.create());
  const composer = page.getByRole("textbox", { name: "Message" });

  await composer.fill("/git:");
  await page.getByRole("option", { name: "/git:fix Fix <b>it</b>" }).waitFor();
  await composer.press("Tab");
  await composer.pressSequentially("12");
  await composer.press("Enter");
  await page.getByText("Plan: 0 of 1 done. Now: Find it").waitFor();
  expect(model.requests[0].messages.at(-1).content).toBe("Mend 12.");

  await page.getByRole("button", { name: "Look at it" }).click();
  await page.getByRole("button", { name: "Trust it" }).click();
  await page.getByText("The project is trusted as it is now").waitFor();
  expect((await api.get(`/v1/trust?dir=${home.dir}`)).trusted).toBe(true);
});
