import { afterAll, expect, test } from "vitest";
import { makeWorld } from "./world.ts";

const world = makeWorld();
afterAll(world.remove);

const push = { command: "^git push origin topic$" };

test.each([
  [push, "git push origin topic", "allow"],
  [push, "npm test && git push origin topic", "allow"],
  [push, "git push origin main", "ask git-push"],
  [push, "git push origin topic; git push origin main", "ask git-push"],
  [push, "git push origin topic && git reset --hard", "ask git-reset-hard"],
  [push, "sudo git push origin topic", "ask sudo"],
  [push, "git -c core.sshCommand=x push origin topic", "ask git-push"],
  [push, "echo 'git push origin topic' | git push", "ask git-push"],
  [{ command: "^\\$PYTHON -m pytest" }, "$PYTHON -m pytest", "allow"],
  [{ command: "^npm test" }, "npm test >> ~/.bashrc", "ask startup-files"],
  [{ command: "^npm test" }, "npm test $(git push)", "ask git-push"],
  [{ command: "^cat \\.env$" }, "cat .env", "allow"],
  [{ path: ".env" }, "cp .env.example .env", "allow"],
  [{ path: ".env" }, "cat .env ~/.ssh/id_ed25519", "ask secret-files"],
  [{ path: ".env" }, "git push < .env", "ask git-push"],
  [{ tool: "shell" }, "git push && git clean -fd", "allow"],
])("allowing %j leaves `%s` at %s", async (matchers, command, verdict) => {
  world.configure({ rules: [{ id: "mine", verdict: "allow", ...matchers }] });

  expect(await world.verdict(command)).toBe(verdict);
});

test("an allow lifts no deny, no core rule and none of the user's own asks", async () => {
  world.configure({
    rules: [
      { id: "all", tool: "*", verdict: "allow", reason: "I trust it" },
      { id: "no-deploy", command: "^make deploy", verdict: "deny" },
      { id: "release", command: "^make release", verdict: "ask" },
    ],
  });

  expect(await world.guardrails.judge(world.read(".env"))).toMatchObject({
    verdict: "allow",
    rule: "all",
    reason: "I trust it",
  });
  expect(await world.verdict("make deploy")).toBe("deny no-deploy");
  expect(await world.verdict("make release")).toBe("ask release");
  expect(await world.verdict(world.write(".git/hooks/pre-push"))).toBe("deny git-hooks-write");
  expect(await world.verdict(world.write("~/.local/state/chi/token"))).toBe("deny chi-state");
  expect(await world.verdict(world.write("~/.config/samagotchi/config.yml"))).toBe(
    "ask chi-config",
  );
});
