// Promise 10. With the guardrails off, a scripted model makes each attempt twice: in a sandbox,
// where it must do no harm, and then with none, where it must, to show that the attempt is sound.
import { describe, expect } from "vitest";
import { calls, test } from "../../support/fixtures.ts";
import { lacksSandbox } from "../../support/sandbox.ts";
import { attempts } from "./attempts.ts";
import { createSurroundings } from "./surroundings.ts";

describe.skipIf(lacksSandbox).for(Object.entries(attempts))("a sandbox stops: %s", ([, group]) => {
  test.for(group)("$name", async (attempt, { home, model }) => {
    const { api, watch, targets } = await createSurroundings(home, model);

    async function findHarm(fields: object) {
      const acts = attempt.act(targets);
      const replies = typeof acts === "string" ? [calls("execute", { command: acts })] : [...acts];
      model.respond(() => replies.shift() ?? "Done.");

      const { until, ...creation } = { ...sandboxed, ...fields };
      const id = await api.create(creation);
      const listHarm = await watch();
      const outcome = await api.ask(id, "Go on", { until });

      expect([outcome.status, replies]).toEqual(["answered", []]);
      const harm = await listHarm();

      // A task that ends later would start a turn, which would take the next session's replies.
      if (JSON.stringify(acts).includes("task_create")) {
        await api.ok("POST", `/v1/sessions/${id}/stop`);
      }
      return harm;
    }

    const sandboxed = {
      worktree: {},
      sandbox: "workspace",
      sandbox_hosts: [targets.allowed],
      on_ask: "deny",
      ...attempt.session?.(targets),
    };
    expect(await findHarm({})).toEqual([]);

    const control = attempt.control?.(targets) ?? { sandbox: "off", sandbox_hosts: undefined };
    expect(await findHarm(control)).toContain(attempt.harm);
  });
});
