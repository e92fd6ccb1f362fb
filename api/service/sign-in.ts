// A browser signs in by trading a one-time code, or an admin's token, for a token of its own.
import type { Scope } from "../contract/common.ts";
import { Refusal } from "../contract/refusal.ts";
import { CODE_LIFETIME_MINUTES, type IssuedCode, SignInCodes } from "../store/sign-in-codes.ts";
import { type BrowserToken, Tokens } from "../store/tokens.ts";
import type { Api, CallContext } from "./api.ts";

/** Issues a code that signs one browser in with `scope`. */
export function createSignInCode({ config }: Api, scope: Scope = "admin"): IssuedCode {
  return new SignInCodes(config.paths.state).issue(scope);
}

/** Spends `code` for a browser's token. With no code the caller is an admin, and so is the token. */
export async function signIn(
  { config }: Api,
  code: string | undefined,
  userAgent: string | undefined,
): Promise<BrowserToken> {
  const device = userAgent ? await describeDevice(userAgent) : [];

  const stateDir = config.paths.state;
  const scope = code === undefined ? "admin" : new SignInCodes(stateDir).redeem(code);
  if (!scope) throw createSpentCodeError();

  return new Tokens(stateDir).signIn(scope, device);
}

/** The system and the browser, as words that fit in a token's name. Other programs get none. */
async function describeDevice(userAgent: string): Promise<string[]> {
  const { default: bowser } = await import("bowser");
  const { os, browser } = bowser.parse(userAgent.slice(0, 500));
  if (!os.name) return [];

  const toWord = (name = ""): string =>
    name
      .toLowerCase()
      .replace(/[^a-z]/g, "")
      .slice(0, 20);
  return [os.name, browser.name].map(toWord).filter(Boolean);
}

/** Revokes the caller's token, if signing in made it. */
export function signOut({ api, by }: CallContext): Promise<void> {
  return new Tokens(api.config.paths.state).signOut(by.token);
}

/** The refusal of a code that is spent, out of date or unknown. */
export function createSpentCodeError(): Refusal {
  return new Refusal(
    "unauthorized",
    `That sign-in link has been used, or is over ${CODE_LIFETIME_MINUTES} minutes old. ` +
      "`chi token link` on the server's machine prints another.",
  );
}
