import { once } from "node:events";
import { createServer, request } from "node:http";
import type { Browser, BrowserContextOptions, Page } from "playwright-core";
import { expect } from "vitest";
import { test as base } from "../support/fixtures.ts";
import { CHROMIUM, launch, type Visit, visit } from "./browser.ts";

/** Serves chi under the path /chi/, and can drop the network. */
async function startProxy(port: number) {
  const link = { up: true };
  const proxy = createServer({ keepAliveTimeout: 0 }, (asked, answer) => {
    const { url = "", method, headers } = asked;
    if (!link.up) return answer.destroy();
    if (!url.startsWith("/chi/")) return answer.writeHead(404).end();
    const onward = request(
      { host: "127.0.0.1", port, path: url.slice(4), method, headers },
      (response) => {
        answer.writeHead(response.statusCode, response.headers).flushHeaders();
        response.on("error", () => answer.destroy()).pipe(answer);
      },
    );
    asked.pipe(onward.on("error", () => answer.destroy()));
    answer.on("close", () => onward.destroy());
  });
  await once(proxy.listen(0, "127.0.0.1"), "listening");
  const drop = () => {
    link.up = false;
    proxy.closeAllConnections();
  };
  return Object.assign(link, {
    url: `http://127.0.0.1:${proxy.address().port}/chi/`,
    drop,
    close: () => proxy.close(),
  });
}

interface Fixtures {
  browser: Browser;
  proxy: Awaited<ReturnType<typeof startProxy>>;
  /** Opens an address. When the test ends, its page must have had no fault. */
  browse(url: string, options?: BrowserContextOptions): Promise<Page>;
  /** Signs a new browser profile in through the proxy, and opens a session if one is named. */
  open(id?: string, options?: BrowserContextOptions & { scope?: string }): Promise<Page>;
}

export const test = base.extend<Fixtures>({
  browser: [
    async ({}, use) => {
      const browser = CHROMIUM && (await launch());
      await use(browser);
      await browser?.close();
    },
    { scope: "file" },
  ],
  async proxy({ server }, use) {
    const proxy = await startProxy(server.port);
    await use(proxy);
    proxy.drop();
    proxy.close();
  },
  async browse({ browser, skip }, use) {
    skip(!browser, "chromium is not on PATH");
    const visits: Visit[] = [];
    await use(async (url, options) => {
      visits.push(await visit(browser, url, options));
      return visits.at(-1).page;
    });
    await Promise.all(visits.map(({ page }) => page.context().close()));
    expect(visits.flatMap(({ faults }) => faults)).toEqual([]);
  },
  open: ({ api, proxy, browse }, use) =>
    use(async (id, { scope, ...options } = {}) => {
      const { code } = await api.ok("POST", "/v1/sign-in/codes", { scope });
      const page = await browse(`${proxy.url}#code=${code}`, options);
      await page.getByRole("searchbox").waitFor();
      if (id) await page.goto(`${proxy.url}#/sessions/${id}`);
      if (id) await page.getByRole("region", { name: "Conversation" }).waitFor();
      return page;
    }),
});
