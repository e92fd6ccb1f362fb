import { expect } from "vitest";
import { calls } from "../support/fixtures.ts";
import { button, gone, setTabState, settled } from "./actions.ts";
import { accessibilityFaults } from "./browser.ts";
import { test } from "./fixtures.ts";

const ask = (question) => calls("ask_user_question", { question, options: ["Yes", "No"] });
const waiting = (page) => page.getByRole("list", { name: "Needs an answer" });

test("a window without the focus drops sessions that are deleted or archived elsewhere", async ({
  api,
  model,
  open,
}) => {
  model.queue(ask("One?"), ask("Two?"));
  const ids = [await api.create({ title: "Deleted" }), await api.create({ title: "Shelved" })];
  for (const id of ids) await api.ask(id, "Ask");
  const page = await open();
  await settled(() => page.title()).toBe("(2) chi");
  await setTabState(page, "visible");

  for (const id of ids) await api.ok("POST", `/v1/sessions/${id}/stop`);
  await api.ok("DELETE", `/v1/sessions/${ids[0]}`);
  await api.ok("PATCH", `/v1/sessions/${ids[1]}`, { archived: true });

  await page.getByText("No sessions yet.").waitFor();
  await settled(() => page.title()).toBe("chi");
});

test("archiving live work warns, and the list keeps it until its turn ends", async ({
  api,
  model,
  open,
}) => {
  model.queue(ask("Go on?"), "Done.");
  const id = await api.create({ title: "Live" });
  const { question } = await api.ask(id, "Ask");
  const page = await open(id);

  await button(page, "Details and actions").click();
  await button(page, "Archive").click();
  await page.getByRole("alert").getByText("Archiving does not stop it").waitFor();
  expect((await api.session(id)).archived).toBe(false);
  expect(await accessibilityFaults(page)).toEqual([]);
  await button(page, "Archive anyway").click();
  await gone(page.getByRole("dialog"));

  const fresh = await open();
  await waiting(fresh).getByText("archived").waitFor();
  await api.answer(id, question, { options: ["Yes"] });
  await fresh.getByText("No sessions yet.").waitFor();
});

test("the list keeps its order while the pointer moves over it", async ({ api, open }) => {
  const older = await api.create({ title: "Older" });
  await api.create({ title: "Newer" });
  const page = await open(older);
  const names = () => page.locator(".session-link .name").allInnerTexts();
  await settled(names).toEqual(["Newer", "Older"]);
  await page.evaluate(() => {
    const move = () =>
      document.querySelector(".sessions").dispatchEvent(new PointerEvent("pointermove"));
    move();
    window.moving = setInterval(move, 50);
  });

  await api.ok("PATCH", `/v1/sessions/${older}`, { title: "Renamed" });
  await settled(() => page.title()).toBe("Renamed · chi");
  expect(await names()).toEqual(["Newer", "Older"]);

  await page.evaluate(() => clearInterval(window.moving));
  await settled(names).toEqual(["Renamed", "Newer"]);
});

test("a hidden tab notifies once of a new question, as text, and leads to it", async ({
  api,
  model,
  open,
}) => {
  model.queue(ask("Seen already?"), ask("<b>Ship</b> \u202eit?"), "Done.");
  await api.ask(await api.create({ title: "Earlier" }), "Ask");
  const page = await open(undefined, { permissions: ["notifications"] });
  await waiting(page).waitFor();
  await page.evaluate(() => {
    window.notes = [];
    window.Notification = class extends Notification {
      constructor(title, options) {
        super(title, options);
        window.notes.push(this);
      }
      close() {
        this.wasClosed = true;
      }
    };
  });
  const notes = () =>
    page.evaluate(() =>
      window.notes.map(({ title, body, wasClosed }) => ({ title, body, wasClosed })),
    );
  await button(page, "Notify").click();
  await page.getByRole("button", { name: "Notify", pressed: true }).waitFor();
  await setTabState(page, "visible");
  const id = await api.create({ title: "Release" });
  await setTabState(page, "hidden");

  const { question } = await api.ask(id, "Ask");
  const note = { title: "Release", body: "Needs an answer: <b>Ship</b> \\u202eit?" };
  await settled(notes).toEqual([note]);
  await api.answer(id, question, { options: ["Yes"] });
  await setTabState(page, "visible");
  await settled(notes).toEqual([{ ...note, wasClosed: true }]);

  await page.evaluate(() => window.notes[0].dispatchEvent(new Event("click")));
  await page.getByRole("heading", { name: "Release" }).waitFor();
});
