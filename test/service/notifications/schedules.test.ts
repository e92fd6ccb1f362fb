import { expect } from "vitest";
import { eventually } from "../../support/chi.ts";
import { assertSchema } from "../../support/contract-check.ts";
import { test } from "../../support/fixtures.ts";
import { add, change, EVERY_SECOND, runNow, show } from "../schedules/rig.ts";
import { serve, startReceiver } from "./rig.ts";

const getPayloads = (receiver, type) =>
  receiver.attempts.map(({ payload }) => payload).filter((payload) => payload.type === type);

test("the end of a scheduled turn needs a person, and that of its `if` is not sent", async ({
  home,
  model,
}) => {
  const [person, program] = [await startReceiver(), await startReceiver()];
  home.configure({ webhooks: [{ url: person.url, needs_person: true }, { url: program.url }] });
  const { api } = await serve(home);
  model.queue("Updated.");
  const { id } = await add(api, home, { if: "true" });

  await runNow(api);

  for (const receiver of [person, program]) {
    await receiver.got("Updated.");
    expect(getPayloads(receiver, "turn.ended")).toMatchObject([
      { data: { attention: "scheduled_turn", schedule: { id, name: "job", run: 1 } } },
    ]);
  }
});

test("a disabled schedule is told of once, through a kill, to those who asked", async ({
  home,
  model,
}) => {
  const isDisabling = ({ type }) => type === "schedule.disabled";
  const person = await startReceiver((payload) => (isDisabling(payload) ? 503 : 204));
  const [program, latecomer] = [await startReceiver(), await startReceiver()];
  const webhooks = [{ url: person.url, needs_person: true }, { url: program.url }];
  home.configure({ webhooks });
  const first = await serve(home);
  await add(first.api, home, { name: "paused" });
  await change(first.api, { enabled: false }, "paused");
  model.respond(() => ({ status: 400, body: { error: "No." } }));
  const { id } = await add(first.api, home, { cron: EVERY_SECOND });
  await eventually(() => getPayloads(person, "schedule.disabled").length > 0);
  await first.server.stop("SIGKILL");

  person.answer = () => 204;
  home.configure({ webhooks: [...webhooks, { url: latecomer.url, needs_person: true }] });
  const { api } = await serve(home);
  const getTaken = () =>
    person.attempts.filter(({ payload, status }) => isDisabling(payload) && status === 204);
  await eventually(() => getTaken().length > 0);
  await change(api, { prompt: "Another job" });
  await api.ask(await api.create(), "fail");
  await eventually(() => latecomer.attempts.length > 0);

  const { disabled } = await show(api);
  expect(getTaken()).toMatchObject([{ payload: { data: { schedule_id: id, disabled } } }]);
  assertSchema("#/components/schemas/ScheduleWebhookPayload", getTaken()[0].payload, "disabled");
  for (const other of [program, latecomer]) {
    expect(getPayloads(other, "schedule.disabled")).toEqual([]);
  }
});
