// An action that is on its way is visible, is neither doubled nor lost, and outlasts a reload.
import sharp from "sharp";
import { expect } from "vitest";
import { calls } from "../support/fixtures.ts";
import {
  button,
  composer,
  cutRequests,
  doubleClick,
  gone,
  holdRequests,
  holdResponses,
  say,
  settled,
  shown,
  spoken,
  tray,
} from "./actions.ts";
import { accessibilityFaults, PHONE } from "./browser.ts";
import { test } from "./fixtures.ts";

const PUSH = calls("execute", { command: "touch pushed; git push" });
const HANG = { text: "working", hang: true };

async function listSaid(api, id) {
  const { items } = await api.get(`/v1/sessions/${id}/messages`);
  return items.filter(({ role }) => role === "user").map(({ text }) => text);
}

async function attachPicture(page) {
  const create = { width: 40, height: 30, channels: 3, background: "red" };
  const buffer = await sharp({ create }).png().toBuffer();
  await page
    .locator("input[type=file]")
    .setInputFiles({ name: "red.png", mimeType: "image/png", buffer });
}

/** Keeps the page's IndexedDB busy, as a slow disk does, until the result is called. */
async function holdFileStorage(page) {
  await page.evaluate(async () => {
    const opening = indexedDB.open("keyval-store");
    opening.onupgradeneeded = () => opening.result.createObjectStore("keyval");
    await new Promise((resolve) => opening.addEventListener("success", resolve));

    const store = opening.result.transaction("keyval", "readwrite").objectStore("keyval");
    const keepBusy = () => {
      if (!window.isStorageFree) store.count().onsuccess = keepBusy;
    };
    keepBusy();
  });
  return () => page.evaluate(() => Object.assign(window, { isStorageFree: true }).isStorageFree);
}

test("offline, each answer shows, and the last one is the one that is sent", async ({
  api,
  home,
  model,
  proxy,
  open,
}) => {
  model.queue(PUSH, "Left alone.");
  const page = await open(await api.create({ prompt: "Push" }), PHONE);
  await button(page, "Allow once").waitFor();

  proxy.drop();
  await button(page, "Allow once").tap();
  await tray(page).getByText("Allow once: waits for the connection").waitFor();
  await button(page, "Deny").tap();
  await tray(page).getByText("Deny: waits for the connection").waitFor();
  expect(await tray(page).getByRole("listitem").count()).toBe(1);
  expect(await accessibilityFaults(page)).toEqual([]);
  proxy.up = true;

  await shown(page, "Left alone.");
  await gone(tray(page));
  expect(home.has("pushed")).toBe(false);
});

test("a change of mind that comes too late is reported", async ({ api, model, open }) => {
  model.queue(PUSH, "Done.");
  const id = await api.create({ prompt: "Push" });
  const page = await open(id);
  const reconnect = await cutRequests(page, /\/answer\b/);
  await button(page, "Deny").click();
  await tray(page).getByText("Deny: waits").waitFor();

  await api.answer(id, (await api.session(id)).question, { options: ["Allow once"] });
  await shown(page, "Done.");
  await reconnect();

  await tray(page).getByRole("alert").waitFor();
  expect(await tray(page).innerText()).toContain("Deny: not sent");
});

test("messages entered in an outage stay apart and in order, through a reload", async ({
  api,
  open,
}) => {
  const id = await api.create();
  const page = await open(id);
  const reconnect = await cutRequests(page, /\/turns\b/);

  await page.keyboard.type("first\nsecond\nthird\n");
  await settled(() => page.locator(".outgoing-text").allInnerTexts()).toEqual([
    "first",
    "second",
    "third",
  ]);
  await page.reload();
  await settled(() => page.locator(".outgoing-text").allInnerTexts()).toEqual([
    "first",
    "second",
    "third",
  ]);
  await reconnect();

  await settled(() => listSaid(api, id)).toEqual(["first", "second", "third"]);
  await gone(tray(page));
});

test("a reload before the response neither repeats a message nor puts it back in the composer", async ({
  api,
  open,
}) => {
  const id = await api.create();
  const page = await open(id);
  const respond = await holdResponses(page, "POST", /\/turns$/);
  await page.keyboard.type("ping\n");
  await shown(page, "pong");

  await page.reload();
  await tray(page).getByText("ping").waitFor();
  respond();
  await gone(tray(page));

  expect(await composer(page).inputValue()).toBe("");
  expect(await listSaid(api, id)).toEqual(["ping"]);
});

test("a message can be taken back while its image uploads, and only the new one is sent", async ({
  api,
  model,
  open,
}) => {
  const id = await api.create();
  const page = await open(id);
  const upload = await holdRequests(page, /\/images\?/);
  await attachPicture(page);
  await composer(page).fill("the secret");
  await button(page, "Send").click();
  await tray(page).getByText("With red.png").waitFor();
  expect(await button(page, "Remove red.png").count()).toBe(0);

  await button(page, "Edit").click();
  await button(page, "Remove red.png").click();
  expect(await composer(page).inputValue()).toBe("the secret");
  upload();
  await say(page, "ping");

  await shown(page, "pong");
  expect(await listSaid(api, id)).toEqual(["ping"]);
  expect(JSON.stringify(model.requests)).not.toContain("data:image/");
});

test("a message's files outlast a reload, and any kind can be attached", async ({ api, open }) => {
  const id = await api.create();
  const page = await open(id);
  const reconnect = await cutRequests(page, /\/(images|attachments)\?/);
  const table = { name: "sales.csv", mimeType: "text/csv", buffer: Buffer.from("a,b\n") };
  await page.locator("input[type=file]").setInputFiles(table);
  await attachPicture(page);
  await composer(page).fill("ping");
  await button(page, "Send").click();
  await tray(page).getByText("waits for the connection").waitFor();

  await page.reload();
  await tray(page).getByText("With sales.csv, red.png").waitFor();
  await reconnect();

  await shown(page, "pong");
  const [sent] = (await api.get(`/v1/sessions/${id}/messages`)).items;
  expect(sent).toMatchObject({ images: [{ name: "red.png" }], files: [{ name: "sales.csv" }] });
  await shown(page, "sales.csv");
});

test("while a message's files are being stored, leaving the page needs a confirmation", async ({
  api,
  open,
}) => {
  const page = await open(await api.create());
  const reconnect = await cutRequests(page, /\/images\?/);
  const store = await holdFileStorage(page);
  await attachPicture(page);
  await composer(page).fill("ping");
  await button(page, "Send").click();
  await tray(page).getByText("sending…").waitFor();

  const asked = page.waitForEvent("dialog");
  await page.evaluate(() => void setTimeout(() => location.reload()));
  const dialog = await asked;
  expect(dialog.type()).toBe("beforeunload");
  await dialog.dismiss();

  await store();
  await tray(page).getByText("waits for the connection").waitFor();
  await page.reload();
  await tray(page).getByText("With red.png").waitFor();
  await reconnect();
  await shown(page, "pong");
});

test("what a closed tab left unsent is offered in the next, and not sent unasked", async ({
  api,
  proxy,
  open,
}) => {
  const id = await api.create();
  const closed = await open(id);
  await cutRequests(closed, /\/turns\b/);
  await closed.keyboard.type("ping\n");
  await tray(closed).getByText("waits for the connection").waitFor();
  const page = await closed.context().newPage();
  await closed.close();

  await page.goto(proxy.url);
  await tray(page).getByText("left in another tab").waitFor();
  expect(await listSaid(api, id)).toEqual([]);
  await button(page, "Try again").click();

  await settled(() => listSaid(api, id)).toEqual(["ping"]);
});

test("an approval that has waited for long is not sent without a new word", async ({
  api,
  model,
  open,
}) => {
  model.queue(PUSH);
  const id = await api.create({ prompt: "Push" });
  const page = await open(id);
  const reconnect = await cutRequests(page, /\/answer\b/);
  await button(page, "Allow once").click();
  await tray(page).getByText("waits for the connection").waitFor();

  await page.clock.setFixedTime(Date.now() + 3_600_000);
  await tray(page).getByText("needs your word again").waitFor();
  await reconnect();
  await button(page, "Discard").click();

  await gone(tray(page));
  expect((await api.session(id)).status).toBe("waiting");
});

test("a double click withdraws one message, and cancels one turn", async ({ api, model, open }) => {
  model.queue(HANG, { ...HANG, text: "still working" });
  const id = await api.create({ prompt: "one" });
  const page = await open(id);
  await shown(page, "working");
  for (const prompt of ["two", "three"]) await api.send(id, prompt, { delivery: "queue" });
  const withdraw = button(page, "Withdraw");
  await settled(() => withdraw.count()).toBe(2);
  const cancels = [];
  page.on("request", (request) => request.url().endsWith("/cancel") && cancels.push(request));

  await doubleClick(page, withdraw.last(), async () => {
    await settled(() => withdraw.count()).toBe(1);
    await settled(() => withdraw.isEnabled()).toBe(true);
  });
  const cancel = button(page, "Cancel the turn");
  await doubleClick(page, cancel, async () => {
    await shown(page, "still working");
    await settled(() => cancel.isEnabled()).toBe(true);
  });

  await say(page, "a steer");
  expect(cancels).toHaveLength(2);
  expect((await api.session(id)).status).toBe("running");
});

test("a tap on a question that has only just replaced another answers nothing", async ({
  api,
  model,
  open,
}) => {
  model.queue(calls("execute", { command: "git push one" }), PUSH);
  const id = await api.create({ prompt: "Push" });
  const page = await open(id, PHONE);
  await button(page, "Allow once").waitFor();
  const tapped = page.evaluate(
    () =>
      new Promise((resolve) => {
        const tapAtOnce = new MutationObserver(() => {
          if (!document.querySelector(".question")?.textContent.includes("pushed")) return;
          tapAtOnce.disconnect();
          const tap = new MouseEvent("click", { detail: 1, bubbles: true });
          document.querySelector(".question .primary").dispatchEvent(tap);
          resolve(Object.keys(localStorage).filter((name) => name.startsWith("chi.outbox")));
        });
        tapAtOnce.observe(document.body, { childList: true, subtree: true });
      }),
  );

  await api.answer(id, (await api.session(id)).question, { options: ["Deny"] });

  expect(await tapped).toEqual([]);
});

test("Cut is for one message", async ({ api, model, open }) => {
  model.queue(HANG, { ...HANG, text: "changing course" });
  const page = await open(await api.create({ prompt: "Go" }));
  await shown(page, "working");

  await page.getByRole("radio", { name: "Cut" }).check();
  await say(page, "stop that");
  await shown(page, "changing course");
  await say(page, "and this");

  await shown(page, "Steer, not read yet");
  expect(await page.getByRole("radio", { name: "Steer" }).isChecked()).toBe(true);
  expect(await spoken(page)).toEqual(["Go", "working", "stop that", "changing course", "and this"]);
});

test("Enter in the reason's field denies with that reason", async ({ api, model, open }) => {
  model.queue(PUSH, "Understood.");
  const page = await open(await api.create({ prompt: "Push" }));

  await page.getByLabel("Reason, if you deny").pressSequentially("not today\n");

  await shown(page, "Understood.");
  expect(model.requests[1].messages.at(-1).content).toContain("not today");
});
