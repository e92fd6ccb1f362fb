// What the page's tests do and look for.
import { appendFileSync } from "node:fs";
import { expect } from "vitest";
import { held } from "../support/fixtures.ts";

export const button = (page, name) =>
  page.getByRole("button", { name, exact: typeof name === "string" });
export const composer = (page) => page.getByRole("textbox", { name: "Message" });
export const conversation = (page) => page.getByRole("region", { name: "Conversation" });
export const shown = (page, text) => conversation(page).getByText(text).first().waitFor();
export const gone = (locator) => locator.waitFor({ state: "detached" });
export const spoken = (page) => page.locator(".prompt .typed, .reply .markdown").allInnerTexts();
export const hasFocus = (locator) => locator.evaluate((one) => one === document.activeElement);
/** For a reading that nothing before it has waited for. */
export const settled = (read) => expect.poll(read, { timeout: 60_000 });

/** Lets the server act on requests, and holds its responses until the result is called. */
export async function holdResponses(page, method, url: RegExp): Promise<() => void> {
  const { hold, finish } = held("");
  await page.route(url, async (route) => {
    if (route.request().method() !== method) return route.fallback();
    const response = await route.fetch();
    await hold;
    await route.fulfill({ response });
  });
  return finish;
}

export async function say(page, text) {
  // A click waits until nothing covers the field. Text that is filled in behind a dialog is lost.
  await composer(page).click();
  await composer(page).fill(text);
  await button(page, "Send").click();
  await page.waitForFunction(() => document.querySelector("textarea")?.value === "");
  await page.locator(".composer .icon-send").waitFor();
}

/** Adds events to the log of a session that no worker holds. */
export async function append(api, home, id, drafts) {
  const { cursor } = await api.session(id);
  const at = new Date().toISOString();
  appendFileSync(
    home.logPath(id),
    drafts.map((draft, n) => `${JSON.stringify({ seq: cursor + n + 1, at, ...draft })}\n`).join(""),
  );
}

export const tray = (page) => page.getByRole("complementary", { name: "On its way" });

/** Keeps requests from the server until the result is called. */
export async function holdRequests(page, url: RegExp): Promise<() => void> {
  const { hold, finish } = held("");
  await page.route(url, async (route) => {
    await hold;
    await route.fallback();
  });
  return finish;
}

/** Fails requests as a lost network does, until the result is called. */
export async function cutRequests(page, url: RegExp): Promise<() => Promise<void>> {
  await page.route(url, (route) => route.abort());
  return () => page.unroute(url);
}

/** Two clicks at one spot, between which the page has time to change. */
export async function doubleClick(page, target, between: () => Promise<unknown>) {
  await target.click({ trial: true });
  const { x, y, width, height } = await target.boundingBox();
  await page.mouse.move(x + width / 2, y + height / 2);
  for (const clickCount of [1, 2]) {
    await page.mouse.down({ clickCount });
    await page.mouse.up({ clickCount });
    if (clickCount === 1) await between();
  }
}

export function setTabState(page, state: "hidden" | "visible" | "focused") {
  return page.evaluate((state) => {
    Object.defineProperty(document, "hidden", { value: state === "hidden", configurable: true });
    document.hasFocus = () => state === "focused";
    document.dispatchEvent(new Event("visibilitychange"));
  }, state);
}
