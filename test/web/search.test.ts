import { expect } from "vitest";
import { calls } from "../support/fixtures.ts";
import { append, button, conversation, gone, settled, shown } from "./actions.ts";
import { accessibilityFaults, PHONE } from "./browser.ts";
import { test } from "./fixtures.ts";

const search = (page, words) => page.getByRole("searchbox").fill(words);

/** Whether the first word that is marked in the conversation can be seen. */
function isMatchInView(page) {
  return conversation(page).evaluate((frame) => {
    const [range] = CSS.highlights.get("found") ?? [];
    const [word, view] = [range?.getBoundingClientRect(), frame.getBoundingClientRect()];
    return word?.top >= view.top && word.bottom <= view.bottom && word.height > 0;
  });
}

test("a search shows the line that was said, and opens a long session there", async ({
  api,
  home,
  open,
}) => {
  const id = await api.create({ title: "Long talk" });
  const say = (n, text) => ({
    type: "message.added",
    message: { id: `m_${n}`, role: "assistant", text },
  });
  const filler = (from) => Array.from({ length: 250 }, (_, n) => say(from + n, `line ${from + n}`));
  const long = `${"Before.\n\n".repeat(60)}Use the <b>Zeppelin</b> (c++) cache.${"\n\nAfter.".repeat(60)}`;
  await append(api, home, id, [...filler(0), say("x", long), ...filler(250)]);
  await api.ask(id, "ping");
  await api.create({ title: "Hay" });
  const page = await open();

  await search(page, "zeppelin (C++)");
  await settled(() => page.locator(".match").allInnerTexts()).toEqual([
    "Use the <b>Zeppelin</b> (c++) cache.",
  ]);
  expect(await page.locator(".match mark").allInnerTexts()).toEqual(["Zeppelin", "(c++)"]);
  await page.keyboard.press("Enter");

  await settled(() => isMatchInView(page)).toBe(true);
  expect(await accessibilityFaults(page)).toEqual([]);
  await page.reload();
  await settled(() => isMatchInView(page)).toBe(true);
});

test("a word deep in a first message, or in the model's question, is found and unfolded", async ({
  api,
  model,
  open,
}) => {
  model.queue(
    calls("ask_user_question", { question: "Pick a walrus", options: ["A", "B"] }),
    "Fine.",
  );
  const id = await api.create();
  const { question } = await api.ask(id, `${"words ".repeat(700)}aardvark`);
  await api.answer(id, question, { options: ["A"] });
  const page = await open();

  for (const word of ["aardvark", "walrus"]) {
    await search(page, word);
    await page.locator(".match mark", { hasText: word }).click();
    await page.locator(".found").getByText(word).first().waitFor();
    await settled(() => isMatchInView(page)).toBe(true);
  }
});

test("matches in archived sessions are mentioned, and one click away", async ({ api, open }) => {
  const id = await api.create({ title: "Shelved" });
  await api.ask(id, "the okapi");
  await api.ok("PATCH", `/v1/sessions/${id}`, { archived: true });
  const page = await open();

  await search(page, "okapi");
  await button(page, "Show matches in archived sessions").click();

  await page.getByRole("list", { name: "Archived" }).getByText("the okapi").waitFor();
  await gone(button(page, "Show matches in archived sessions"));
});

test("on a phone, the search and the place in it outlast a visit to a match", async ({
  api,
  open,
}) => {
  for (let n = 0; n < 30; n++) await api.create({ title: `Needle ${n}` });
  await api.create({ title: "Hay" });
  const page = await open(undefined, PHONE);
  await search(page, "needle");
  await gone(page.getByText("Searching…"));
  const link = page.getByRole("link", { name: /^Needle 3 / });
  await link.scrollIntoViewIfNeeded();
  const place = await link.boundingBox();

  for (const goBack of [() => page.goBack(), () => page.getByLabel("All sessions").tap()]) {
    // Two taps in one place, as fast as these, would be a double tap.
    await link.click();
    await shown(page, "No messages yet.");
    await goBack();

    expect(await page.getByRole("searchbox").inputValue()).toBe("needle");
    expect(await link.boundingBox()).toEqual(place);
    expect(await page.getByRole("link", { name: "Hay" }).count()).toBe(0);
  }
});
