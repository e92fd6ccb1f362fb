import { existsSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { delimiter, join } from "node:path";
import { type Browser, type BrowserContextOptions, chromium, type Page } from "playwright-core";

function findOnPath(program: string): string | undefined {
  const folders = (process.env.PATH ?? "").split(delimiter);
  return folders.map((folder) => join(folder, program)).find(existsSync);
}

export const CHROMIUM = findOnPath("chromium");
export const FIREFOX = findOnPath("firefox-esr");

export const PHONE = { viewport: { width: 390, height: 844 }, isMobile: true, hasTouch: true };

export function launch(): Promise<Browser> {
  const off = ["gpu", "quic", "background-networking", "component-update", "sync"];
  return chromium.launch({
    executablePath: CHROMIUM,
    args: off.map((what) => `--disable-${what}`),
  });
}

export interface Visit {
  page: Page;
  /** Requests to anywhere but `origin`, uncaught errors and breaches of the page's policy. */
  faults: string[];
}

/** A browser profile of its own. A request to another origin is noted and never sent. */
export async function visit(
  browser: Browser,
  url: string,
  options: BrowserContextOptions = {},
): Promise<Visit> {
  const { origin } = new URL(url);
  const context = await browser.newContext({ reducedMotion: "reduce", ...options });
  const faults: string[] = [];
  context.setDefaultTimeout(60_000);
  await context.route(
    (asked) => asked.origin !== origin,
    (route) => {
      faults.push(`request to ${route.request().url()}`);
      return route.abort();
    },
  );
  context.on("weberror", (failure) => faults.push(String(failure.error().stack)));
  context.on(
    "console",
    (line) => /Content Security Policy|Trusted/.test(line.text()) && faults.push(line.text()),
  );
  const page = await context.newPage();
  await page.goto(url);
  return { page, faults };
}

const AXE = readFileSync(createRequire(import.meta.url).resolve("axe-core/axe.min.js"), "utf8");

/** What axe finds wrong in light and in dark, and whether anything sticks out sideways. */
export async function accessibilityFaults(page: Page): Promise<string[]> {
  const found: string[] = [];
  if (!(await page.evaluate("'axe' in window"))) await page.evaluate(AXE);
  for (const colorScheme of ["dark", "light"] as const) {
    await page.emulateMedia({ colorScheme });
    const { violations } = await page.evaluate(
      "axe.run({ preload: false, resultTypes: ['violations'] })",
    );
    found.push(
      ...violations.flatMap(({ id, nodes }) =>
        nodes.map(({ html }) => `${colorScheme} ${id}: ${html}`),
      ),
    );
  }
  const tooWide = await page.evaluate(() =>
    [...document.querySelectorAll("html, main, section, dialog")].some(
      (box) => box.scrollWidth > box.clientWidth,
    ),
  );
  return tooWide ? [...found, "the page scrolls sideways"] : found;
}
