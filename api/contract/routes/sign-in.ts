import * as z from "zod";
import { AT, SCOPES, Time } from "../common.ts";
import { operation } from "../operation.ts";

const tag = "server";

export const createSignInCode = operation({
  id: "createSignInCode",
  method: "post",
  path: "/v1/sign-in/codes",
  tag,
  summary: "Make a code that signs one browser in",
  description:
    "The link is the web page's address followed by `#code=CODE`. It works once, for ten minutes.",
  scope: "admin",
  body: z.strictObject({ scope: z.enum(SCOPES).meta({ id: "Scope" }).optional() }).meta({
    id: "SignInCodeRequest",
    description: "The scope is `admin` by default.",
    example: { scope: "approve" },
  }),
  status: 201,
  response: z
    .object({ code: z.string(), expires_at: Time })
    .meta({ id: "SignInCode", example: { code: "code_5be1…", expires_at: AT } }),
});

export const signIn = operation({
  id: "signIn",
  method: "post",
  path: "/v1/sign-in",
  tag,
  summary: "Trade a sign-in code for a token",
  description:
    "Send the code as the bearer token: it is good for this route alone, and stands in for the scope. " +
    "`chi token ls` lists the new token and `chi token revoke` ends it.",
  scope: "admin",
  status: 201,
  response: z
    .object({ token: z.string(), name: z.string(), scope: z.string() })
    .meta({ id: "SignedIn", example: { token: "chi_0c4e…", name: "web-7f3a9c", scope: "admin" } }),
  problems: ["conflict"],
});

export const signOut = operation({
  id: "signOut",
  method: "delete",
  path: "/v1/sign-in",
  tag,
  summary: "Revoke the calling token, if signing in made it",
  description: "Any other token stays as it is.",
  scope: "read",
  status: 204,
});
