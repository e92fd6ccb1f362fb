import { expect } from "vitest";
import { test } from "../support/fixtures.ts";
import { commandsOf } from "./session-rig.ts";

test("show says why the last turn failed, and lists the turns with their ids", async ({
  home,
  model,
}) => {
  const { chi, json, session } = commandsOf(home);
  const id = await session();
  model.queue({ status: 401 });
  const failed = await json("send", id, "-m", "Second\nline", "--wait");

  const { stdout } = await chi("sessions", "show", id, "--turns", "1000");

  expect(stdout).toContain(failed.detail);
  expect(stdout).toMatch(/^t_\w+ +answered .* First\nt_\w+ +failed .* Second line$/m);
  expect((await json("sessions", "show", id, "--turns", "1")).turns).toMatchObject([
    { id: failed.turn_id },
  ]);
});

test.for([
  ["90", 90],
  ["12h", 43_200],
])("--wait-out %s is shown as %i seconds", async ([time, seconds], { home, model }) => {
  const { chi, session } = commandsOf(home);
  model.queue("Done.");

  const { stdout } = await chi("sessions", "show", await session("--wait-out", time));

  expect(stdout).toMatch(new RegExp(`^wait out +${seconds} s$`, "m"));
});
