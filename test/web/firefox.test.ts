// Debian's Firefox, over WebDriver BiDi. Playwright sends it a command that it lacks
// (`emulation.setMediaFeaturesOverride`), so Puppeteer drives it.
import puppeteer from "puppeteer-core";
import { expect } from "vitest";
import { calls, held } from "../support/fixtures.ts";
import { settled } from "./actions.ts";
import { FIREFOX } from "./browser.ts";
import { test } from "./fixtures.ts";

test("in Firefox, a job is started, approved, continued through an outage and found", async ({
  api,
  home,
  model,
  proxy,
  skip,
  onTestFinished,
}) => {
  skip(!FIREFOX, "firefox-esr is not on PATH");
  const browser = await puppeteer.launch({
    browser: "firefox",
    executablePath: FIREFOX,
    env: home.env,
    timeout: 120_000,
  });
  onTestFinished(() => browser.close());
  const page = await browser.newPage();
  await page.setViewport({ width: 1280, height: 800 });
  page.setDefaultTimeout(60_000);
  const errors = [];
  page.on("pageerror", (error) => errors.push(error.message));

  const read = (selector) =>
    page.$$eval(selector, (all) => all.map((one) => one.textContent.trim()));
  const shows = (selector, text) =>
    settled(async () => (await read(selector)).join()).toContain(text);
  const click = (selector) => page.locator(`${selector}:not([aria-disabled="true"])`).click();
  const say = async (text) => {
    await click("#message");
    await page.keyboard.type(text);
    await click('[aria-label="Send"]');
  };

  const writing = held("**On** it.");
  const push = calls("execute", { command: "touch ran; git push" });
  model.queue({ ...writing, ...push }, "The narwhal is out.");
  await api.create({ title: "Earlier, in the same folder" });
  const { code } = await api.ok("POST", "/v1/sign-in/codes");

  await page.goto(`${proxy.url}#code=${code}`);
  await shows(".session-link", "Earlier");
  await say("Ship it");
  await shows(".reply strong", "On");
  writing.finish();
  await click(".question .primary");
  await shows(".reply", "The narwhal is out.");
  await settled(() => read(".working")).toEqual([]);
  expect(home.has("ran")).toBe(true);

  proxy.drop();
  await say("ping");
  await shows(".outbox", "waits for the connection");
  proxy.up = true;
  await page.reload();
  await settled(() => read(".prompt .typed, .reply .markdown")).toEqual([
    "Ship it",
    "On it.",
    "The narwhal is out.",
    "ping",
    "pong",
  ]);

  await page.type("[type=search]", "narwhal");
  await click(".match");
  await shows(".found", "narwhal");
  expect(errors).toEqual([]);
});
