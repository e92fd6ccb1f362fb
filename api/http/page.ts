import type { Tokens } from "../store/tokens.ts";
import type { App } from "./app.ts";

/** The web page's static files. They need no token. */
export function servePage(_app: App): void {}

/** What the server prints so that a person can open the page. */
export async function pageGreeting(_url: string, _tokens: Tokens): Promise<string[]> {
  return [];
}
