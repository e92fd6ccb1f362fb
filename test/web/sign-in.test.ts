import { networkInterfaces } from "node:os";
import { join } from "node:path";
import { renderUnicodeCompact } from "uqr";
import { expect, vi } from "vitest";
import { findLanAddress } from "../../api/http/greeting.ts";
import { SignInCodes } from "../../api/store/sign-in-codes.ts";
import { eventually } from "../support/chi.ts";
import { test } from "../support/fixtures.ts";

test("a code opens one route once, for a token of its scope, and neither reaches the log", async ({
  api,
  home,
}) => {
  const { code } = await api.ok("POST", "/v1/sign-in/codes", { scope: "approve" });
  const holder = api.as(code);
  expect((await holder.call("GET", "/v1/info")).status).toBe(401);
  expect((await holder.call("POST", "/v1/sign-in/codes")).status).toBe(401);
  const tries = await Promise.all([1, 2, 3].map(() => holder.call("POST", "/v1/sign-in")));
  expect(tries.map(({ status }) => status).sort()).toEqual([201, 401, 401]);

  const { token } = tries.find(({ status }) => status === 201).body;
  expect((await api.as(token).get("/v1/info")).scope).toBe("approve");
  await api.as(token).ok("DELETE", "/v1/sign-in");
  const { status, body } = await api.as(token).call("GET", "/v1/info");
  expect(status).toBe(401);
  const log = () => home.read(join(home.stateDir, "logs/server.log"));
  await eventually(() => log().includes(body.request_id));
  for (const secret of [code, token]) expect(log()).not.toContain(secret);
});

test("a code is good for ten minutes", ({ home, onTestFinished }) => {
  vi.useFakeTimers({ toFake: ["Date"] });
  onTestFinished(() => void vi.useRealTimers());
  const codes = new SignInCodes(home.stateDir);
  const [early, late] = [codes.issue("read").code, codes.issue("read").code];
  vi.setSystemTime(Date.now() + 599_000);
  expect(codes.redeem(early)).toBe("read");
  vi.setSystemTime(Date.now() + 1000);
  expect(codes.redeem(late)).toBeUndefined();
});

test("beyond loopback the server also prints a link for another device, as a QR code", async ({
  home,
  server,
  skip,
}) => {
  const greeting = async ({ output }) =>
    eventually(() => output.stderr.includes("Try it:") && output.stderr);
  expect((await greeting(server)).match(/#code=/g)).toHaveLength(1);
  const address = findLanAddress(networkInterfaces());
  skip(!address, "this machine has only loopback");
  const open = await home.serve(["--host", "0.0.0.0"]);
  const printed = await greeting(open);
  const [local, outward] = printed.match(/http\S+#code=\S+/g).map((link) => new URL(link));
  expect([local.hostname, outward.host]).toEqual(["127.0.0.1", `${address}:${open.port}`]);
  expect(local.hash).not.toBe(outward.hash);
  expect(printed).toContain(renderUnicodeCompact(outward.href, { border: 2 }));
});

test("the address for a phone is not a container's, a tunnel's or a self-assigned one", () => {
  const at = (address, internal = false) => [{ address, family: "IPv4", internal }];
  const inward = { lo: at("127.0.0.1", true), docker0: at("172.17.0.1"), eth0: at("169.254.3.4") };
  expect(findLanAddress(inward)).toBeUndefined();
  expect(findLanAddress({ ...inward, tun0: at("10.8.0.2"), wlan0: at("192.168.1.20") })).toBe(
    "192.168.1.20",
  );
});

test("chi token link prints a fresh link, for the configured address or a given one", async ({
  api,
  home,
}) => {
  home.configure({ web: { host: "0.0.0.0", port: 5123 } });
  const link = (...args) => home.run(["token", "link", ...args]);
  expect((await link()).stdout).toMatch(/^http:\/\/127\.0\.0\.1:5123\/#code=\S+\n$/);
  const [page, code] = (await link("https://box.example/chi/", "--scope", "read")).stdout
    .trim()
    .split("#code=");
  expect(page).toBe("https://box.example/chi/");
  expect(await api.as(code).ok("POST", "/v1/sign-in")).toMatchObject({ scope: "read" });
  expect(await link("ftp://box")).toMatchObject({ code: 2, stdout: "" });
});
