import { readdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { afterEach, beforeEach, expect, test } from "vitest";
import { Guardrails } from "../../api/guardrails/guardrails.ts";
import { makeWorld } from "./world.ts";

let world;
beforeEach(() => {
  world = makeWorld();
});
afterEach(() => world.remove());

async function approve(call, scope, guardrails = world.guardrails) {
  await guardrails.approve(call, await guardrails.judge(call), scope);
}
const elsewhere = (folder) => ({ sessionId: "s2", dir: join(world.home, "src", folder) });

test.each([
  ["session", ["allow", "ask git-push", "ask git-push", "ask git-push"]],
  ["repo", ["allow", "allow", "ask git-push", "ask git-push"]],
  ["rule", ["allow", "allow", "allow", "ask git-push"]],
])("the scope %s reaches as far as it says", async (scope, verdicts) => {
  await approve(world.shell("git push"), scope);
  expect([
    await world.verdict("git push"),
    await world.verdict(world.shell("git push", elsewhere("app-wt"))),
    await world.verdict("git push --force"),
    await world.verdict(world.shell("git push", elsewhere("other"))),
  ]).toEqual(verdicts);
});

test("the same command in another folder is another call", async () => {
  await approve(world.shell("git push"), "session");
  const moved = world.call("execute", { command: "git push", cwd: join(world.home, "src/other") });
  expect(await world.verdict(moved)).toBe("ask git-push");
});

test("an approved rule does not cover another rule's ask", async () => {
  await approve(world.shell("git push"), "rule");
  expect(await world.verdict("git push && sudo reboot")).toBe("ask sudo");
  await approve(world.shell("git push && sudo reboot"), "session");
  expect(await world.verdict("git push && sudo reboot")).toBe("allow");
});

test("an approved call asks again when a new rule asks, and never lifts a deny", async () => {
  await approve(world.shell("git push"), "repo");
  world.configure({ rules: [{ id: "mine", command: "push", verdict: "ask" }] });
  expect(await world.verdict("git push")).toBe("ask mine");
  await approve(world.shell("git push"), "rule");
  world.configure({ rules: [{ id: "mine", command: "push", verdict: "deny" }] });
  expect(await world.verdict("git push")).toBe("deny mine");
});

test("an approval stops holding when its rule no longer offers that scope", async () => {
  world.configure({ rules: [{ id: "mine", command: "make", verdict: "ask" }] });
  await approve(world.shell("make"), "rule");
  world.configure({ rules: [{ id: "mine", command: "make", verdict: "ask", scopes: ["once"] }] });
  expect(await world.verdict("make")).toBe("ask mine");
});

test("a call without a command or a path is told by its arguments, in any order", async () => {
  world.configure({ rules: [{ id: "mcp", tool: "mcp_*", verdict: "ask" }] });
  const call = (args) => world.call("mcp_gh_merge", {}, { arguments: args });
  await approve(call({ pr: 1, squash: true }), "session");
  expect(await world.verdict(call({ squash: true, pr: 1 }))).toBe("allow");
  expect(await world.verdict(call({ squash: true, pr: 2 }))).toBe("ask mcp");
});

test("a scope that was not offered is refused", async () => {
  await expect(approve(world.shell("chi token"), "rule")).rejects.toThrow("cannot be approved");
  expect(world.guardrails.approvals()).toEqual([]);
});

test("approving twice stores one approval, which is listed and can be revoked", async () => {
  const call = world.shell("git push \u001b[2J\nls");
  const judgement = await world.guardrails.judge(call);
  await world.guardrails.approve(call, judgement, "repo");
  await world.guardrails.approve(call, judgement, "repo");
  const [{ id }, ...more] = world.guardrails.approvals();
  expect(more).toEqual([]);
  expect(world.guardrails.describe({ dir: world.dir })).toContain(`${id}  repo     git-push`);
  expect(world.guardrails.describe({ dir: world.dir })).not.toContain("\u001b");
  expect([await world.guardrails.revoke(id), await world.guardrails.revoke(id)]).toEqual([
    true,
    false,
  ]);
  expect((await world.guardrails.judge(call)).verdict).toBe("ask");
});

test("approvals given at once through separate stores are all kept", async () => {
  const calls = Array.from({ length: 12 }, (_, n) => world.shell(`git push remote${n}`));
  await Promise.all(calls.map((call) => approve(call, "repo", new Guardrails(world.options))));
  expect(world.guardrails.approvals()).toHaveLength(12);
});

test("a damaged store approves nothing, and is set aside rather than overwritten", async () => {
  const file = world.put("~/.local/state/chi/guardrails/approvals.json", '[{"id": ');
  expect(await world.verdict("git push")).toBe("ask git-push");
  expect(world.guardrails.describe({ dir: world.dir })).toContain("is damaged");
  await approve(world.shell("git push"), "repo");
  expect(await world.verdict("git push")).toBe("allow");
  expect(readdirSync(dirname(file)).filter((name) => name.includes("damaged"))).toHaveLength(1);
});
