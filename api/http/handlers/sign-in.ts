import * as routes from "../../contract/routes/sign-in.ts";
import { SignInCodes } from "../../store/sign-in-codes.ts";
import { Tokens } from "../../store/tokens.ts";
import { handle } from "../handler.ts";
import { bearerOf, CODE_HOLDER, spentCode } from "../token-door.ts";

export const createSignInCode = handle(routes.createSignInCode, ({ api, body }) =>
  new SignInCodes(api.config.paths.state).issue(body.scope ?? "admin"),
);

export const signIn = handle(routes.signIn, ({ api, by, header }) => {
  const { state } = api.config.paths;
  const withCode = by.token === CODE_HOLDER.token;
  const scope = withCode
    ? new SignInCodes(state).redeem(bearerOf(header("authorization")) ?? "")
    : "admin";
  if (!scope) throw spentCode();
  return new Tokens(state).signIn(scope);
});

export const signOut = handle(routes.signOut, async ({ api, by }) => {
  await new Tokens(api.config.paths.state).signOut(by.token);
  return undefined;
});
