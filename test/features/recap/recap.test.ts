import { expect } from "vitest";
import { parseRecap } from "../../../api/features/recap/write-recap.ts";
import { lastText } from "../../support/background.ts";
import { eventually } from "../../support/chi.ts";
import { held, test } from "../../support/fixtures.ts";

const RECAP = "Title: Fixing the parser\nThe parser is fixed.";
const isRecap = (request) => lastText(request).includes("Title: ");
const recapOf = (api, id) => eventually(async () => (await api.session(id)).recap);

test.for([
  [RECAP, "Fixing the parser", "The parser is fixed."],
  ['**Title:** "A b."\r\n\r\n**Recap:** Done.\nMore.', "A b", "Done.\nMore."],
  ["Only words.", undefined, "Only words."],
])("the reply %j is read", ([reply, auto_title, recap]) => {
  expect(parseRecap(reply)).toEqual({ auto_title, recap });
});

test("an idle session gets a recap and a title from a request that extends its last", async ({
  api,
  home,
  model,
}) => {
  home.configure({ recap: { inactivity: 0.05 } });
  model.respond((request) => (isRecap(request) ? RECAP : "ok"));
  const silent = await api.create({ settings: { "recap.enabled": false } });
  const id = await api.create({ settings: { "recap.sentences": 7 } });
  for (const each of [silent, silent, id, id]) await api.ask(each, "go");

  expect(await recapOf(api, id)).toBe("The parser is fixed.");
  expect((await api.session(id)).title).toBe("Fixing the parser");
  expect(model.requests.filter(isRecap)).toHaveLength(1);
  expect(await api.log(id, "usage.added")).toMatchObject([{ reason: "recap" }]);
  const [turn, recap] = model.requests.slice(-2);
  expect({ ...recap, messages: recap.messages.slice(0, -2) }).toEqual(turn);
  expect(lastText(recap)).toContain("in 7 sentences");
  await api.ask(id, "next");
  expect(JSON.stringify(model.requests[5])).not.toContain("Fixing the parser");
});

test("a recap gives way to a turn in another worker, and is written after it", async ({
  api,
  home,
  model,
}) => {
  home.configure({
    recap: { inactivity: 0.05, min_user_turns: 1, timeout: 300 },
    worker: { max_sessions: 1 },
  });
  const slow = held("busy");
  model.queue("ok", { hang: true }, slow);
  model.respond(() => RECAP);
  const id = await api.create();
  await api.ask(id, "go");
  await eventually(() => model.requests.length === 2);
  const aborted = model.nextAbort();
  const other = await api.create({ settings: { "recap.enabled": false } });
  await api.send(other, "other");
  await aborted;
  await eventually(() => model.requests.length === 3);
  expect((await api.session(other)).worker.pid).not.toBe((await api.session(id)).worker.pid);
  expect(model.requests.map(isRecap)).toEqual([false, true, false]);

  slow.finish();
  expect(await recapOf(api, id)).toBe("The parser is fixed.");
});

test("a session is recapped before it is let go", async ({ api, home, model }) => {
  home.configure({ recap: { min_user_turns: 1 }, session: { idle_exit_minutes: 0.01 } });
  model.queue("ok", RECAP);
  const id = await api.create();
  await api.ask(id, "go");
  await eventually(async () => (await api.session(id)).worker === null);
  expect((await api.session(id)).recap).toBe("The parser is fixed.");
});

test("/recap asks the model only when there is something new and no turn runs", async ({
  api,
  model,
}) => {
  const id = await api.create();
  expect((await api.command(id, "/recap")).text).toBe("There is nothing to recap yet.");
  model.queue("ok", RECAP, "more", { hang: true });
  await api.ask(id, "go");
  expect((await api.command(id, "/recap")).text).toBe("The parser is fixed.");
  expect((await api.command(id, "/recap")).text).toBe("The parser is fixed.");
  await api.ask(id, "more");
  await api.send(id, "slow");
  expect((await api.command(id, "/recap")).text).toContain("From before the running turn");
  expect(model.requests.filter(isRecap)).toHaveLength(1);
});
