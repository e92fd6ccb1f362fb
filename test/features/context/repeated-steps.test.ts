import { expect } from "vitest";
import { calls, test } from "../../support/fixtures.ts";

test("a cycle of several steps is warned of, and then stopped", async ({ api, home, model }) => {
  for (const name of ["a", "b", "c"]) home.write(name, name);

  for (const cycle of [
    ["a", "b"],
    ["a", "a", "b", "c"],
  ]) {
    let steps = 0;
    model.respond(() => calls("read", { path: cycle[steps++ % cycle.length] }));
    const id = await api.create({ settings: { "recap.enabled": false } });

    const { status, detail } = await api.ask(id, "Look around.");

    expect([status, detail]).toEqual([
      "failed",
      expect.stringContaining(`same ${cycle.length} steps 6 times`),
    ]);
    const warnings = model.requests
      .at(-1)
      .messages.filter(({ content }) => /gone round/.test(content));
    expect(warnings).toHaveLength(1);
  }
});

test("a call that comes back between others that differ is no cycle", async ({
  api,
  home,
  model,
}) => {
  home.write("a", "a");
  for (let round = 0; round < 7; round++) {
    model.queue(calls("read", { path: "a" }), calls("read", { path: `missing-${round}` }));
  }

  expect((await api.ask(await api.create(), "Look around.")).status).toBe("answered");
  expect(JSON.stringify(model.requests.at(-1))).not.toContain("gone round");
});
