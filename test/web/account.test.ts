import { expect } from "vitest";
import { button, cutRequests, gone, settled } from "./actions.ts";
import { accessibilityFaults } from "./browser.ts";
import { test } from "./fixtures.ts";

const ANDROID =
  "Mozilla/5.0 (Linux; Android 10; K) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/140.0.0.0 Mobile Safari/537.36";

async function listTokens(home) {
  return JSON.parse((await home.run(["token", "ls", "--format", "json"])).stdout);
}

test("Add a device says what the link allows and how a phone can reach chi, and names the device", async ({
  home,
  browse,
  open,
}) => {
  const page = await open();
  await button(page, "Add a device").click();
  await page.getByText("Whoever opens the link gets admin").waitFor();
  await page.getByText("chi serve --host 0.0.0.0").waitFor();
  expect(await accessibilityFaults(page)).toEqual([]);

  await page.getByLabel("Scope").selectOption("approve");
  await page.getByText("Whoever opens the link gets approve").waitFor();
  const phone = await browse(await page.getByText("#code=").innerText(), { userAgent: ANDROID });
  await phone.getByRole("searchbox").waitFor();

  const name = expect.stringMatching(/^web-android-chrome-[0-9a-f]{6}$/);
  expect((await listTokens(home)).at(-1)).toMatchObject({ name, scope: "approve" });
});

test("an admin who opens a narrower link is asked, and no token is left over", async ({
  api,
  home,
  proxy,
  open,
}) => {
  const page = await open();

  for (const [choice, scope] of [
    ["Keep admin", "admin"],
    ["Switch to read", "read"],
  ]) {
    const { code } = await api.ok("POST", "/v1/sign-in/codes", { scope: "read" });
    await page.goto(`${proxy.url}#code=${code}`);
    await button(page, choice).click();
    await gone(page.getByRole("dialog"));

    expect(await listTokens(home)).toMatchObject([{ scope }]);
    expect(await button(page, "Add a device").count()).toBe(scope === "admin" ? 1 : 0);
  }
});

test("a revoked browser keeps nothing of a session in its title", async ({ api, home, open }) => {
  const page = await open(await api.create({ title: "Secret plan" }));
  await settled(() => page.title()).toBe("Secret plan · chi");

  await home.run(["token", "revoke", (await listTokens(home))[0].name]);

  await page.getByText("has been revoked").waitFor();
  expect(await page.title()).toBe("chi");
});

test("a page that loads during an outage signs in by itself afterwards", async ({ open }) => {
  const page = await open();
  const reconnect = await cutRequests(page, /\/v1\//);

  await page.reload();
  await page.getByText("Cannot reach chi").waitFor();
  await reconnect();

  await page.getByRole("searchbox").waitFor();
});
