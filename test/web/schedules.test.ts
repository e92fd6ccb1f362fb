import { expect } from "vitest";
import { eventually } from "../support/chi.ts";
import { Client } from "../support/client.ts";
import { button, cutRequests, gone, shown, tray } from "./actions.ts";
import { accessibilityFaults, PHONE } from "./browser.ts";
import { test } from "./fixtures.ts";

const field = (page, label) => page.getByLabel(label, { exact: true });
const listSchedules = async (api) => (await api.get("/v1/schedules")).items;

test("on a phone, a schedule is made, paused, run and deleted", async ({
  api,
  home,
  model,
  open,
}) => {
  const page = await open(undefined, { ...PHONE, timezoneId: "Asia/Tokyo" });
  await page.getByRole("link", { name: "Schedules" }).tap();
  await page.getByText("No schedules yet.").waitFor();
  await page.getByRole("link", { name: "New schedule" }).click();

  await field(page, "Name").fill("every night");
  await field(page, "Job").fill("Update the dependencies");
  await field(page, "When").selectOption("Every weekday");
  await field(page, "At").fill("02:05");
  await field(page, "Folder on the server").fill("~/project");
  await button(page, /^Options/).tap();
  await field(page, "Steps").fill("40");
  await button(page, "Create the schedule").tap();
  await page.getByRole("alert").getByText("letters, digits").waitFor();
  expect(await accessibilityFaults(page)).toEqual([]);

  await page.reload();
  await field(page, "Name").fill("nightly");
  await button(page, "Create the schedule").click();
  await page.getByText("Every weekday at 02:05 (Asia/Tokyo)").waitFor();
  expect(await listSchedules(api)).toMatchObject([
    { name: "nightly", cron: "5 2 * * 1-5", session: { dir: home.dir, budget: { steps: 40 } } },
  ]);

  await button(page, "Pause").tap();
  await button(page, "Resume").waitFor();
  expect((await listSchedules(api))[0].enabled).toBe(false);

  model.queue("All are current.");
  await button(page, "Run now").tap();
  await page.getByRole("link", { name: /^succeeded/ }).waitFor();
  await button(page, "Runs").tap();
  await page.getByRole("list", { name: "Runs" }).getByRole("link").waitFor();
  expect(await accessibilityFaults(page)).toEqual([]);
  await page.getByRole("list", { name: "Runs" }).getByRole("link").tap();
  await shown(page, "All are current.");

  await page.goBack();
  await button(page, "Delete").click();
  expect(await listSchedules(api)).toHaveLength(1);
  await button(page, "Delete for good?").click();
  await page.getByText("No schedules yet.").waitFor();
});

test("a run that is asked for during an outage shows, and happens once", async ({
  api,
  home,
  open,
}) => {
  const times = { at: "2099-01-01T00:00:00Z" };
  const session = { dir: home.dir };
  await api.ok("POST", "/v1/schedules", { name: "later", prompt: "Work", ...times, session });
  const [page, viewer] = [await open(), await open(undefined, { scope: "read" })];
  for (const one of [page, viewer]) await one.getByRole("link", { name: "Schedules" }).click();

  const restore = await cutRequests(page, /\/runs$/);
  await button(page, "Run now").click();
  await tray(page).getByText("Run later").waitFor();
  await page.reload();
  await button(page, "Run now").click({ force: true });
  await restore();
  await gone(tray(page).getByText("Run later"));

  await viewer.getByRole("link", { name: /^succeeded/ }).waitFor();
  expect((await api.get("/v1/schedules/later/runs")).items).toHaveLength(1);
  expect(await button(viewer, "Run now").count()).toBe(0);
});

test("signing out names the schedules that end with it, and asks", async ({ api, home, open }) => {
  const page = await open();
  await page.getByRole("link", { name: "Schedules" }).waitFor();
  const token = await page.evaluate(() =>
    Object.values(localStorage).find((it) => /^chi_/.test(it)),
  );
  const job = { cron: "0 3 * * *", prompt: "Look", session: { dir: home.dir } };
  await new Client(api.url, token, home.dir).ok("POST", "/v1/schedules", { ...job, name: "mine" });
  await api.ok("POST", "/v1/schedules", { ...job, name: "other" });

  await button(page, "Sign out").click();
  await page.getByRole("dialog").getByText("when it signs out: mine.").waitFor();
  expect((await listSchedules(api)).map(({ enabled }) => enabled)).toEqual([true, true]);

  await button(page, "Sign out and end them").click();
  await eventually(async () => (await listSchedules(api)).some(({ enabled }) => !enabled));
});
