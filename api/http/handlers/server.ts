// The routes that concern the server as a whole, and no one session.
import * as guardrailRoutes from "../../contract/routes/guardrails.ts";
import * as metricsRoutes from "../../contract/routes/metrics.ts";
import * as routes from "../../contract/routes/server.ts";
import * as signInRoutes from "../../contract/routes/sign-in.ts";
import { paginateArray } from "../../service/paging.ts";
import * as serverInfo from "../../service/server-info.ts";
import * as signInService from "../../service/sign-in.ts";
import { parseBearer, SIGN_IN_CODE_IDENTITY } from "../authenticator.ts";
import { handle } from "../handler.ts";
import { getMetricsText } from "../metrics/server-metrics.ts";

export const getInfo = handle(routes.getInfo, (call) => serverInfo.getInfo(call));

export const getSelf = handle(routes.getSelf, ({ api, query }) =>
  serverInfo.getSelf(api, query.dir),
);

export const listModels = handle(routes.listModels, async ({ api, by, query }) => {
  const { models, hosts } = await api.models.list();

  // A host's address is part of the server's own set-up.
  return { ...paginateArray(models, query), hosts: by.confined === undefined ? hosts : [] };
});

export const checkCommand = handle(guardrailRoutes.checkCommand, ({ api, body }) =>
  serverInfo.checkCommand(api, body),
);

export const getMetrics = handle(metricsRoutes.getMetrics, async (call) => {
  const headers = { "content-type": "text/plain; version=0.0.4; charset=utf-8" };
  return new Response(await getMetricsText(call, call.metrics), { headers });
});

export const createSignInCode = handle(signInRoutes.createSignInCode, ({ api, body }) =>
  signInService.createSignInCode(api, body.scope),
);

export const signIn = handle(signInRoutes.signIn, ({ api, by, getHeader }) => {
  const isCode = by.token === SIGN_IN_CODE_IDENTITY.token;
  const code = isCode ? (parseBearer(getHeader("authorization")) ?? "") : undefined;
  return signInService.signIn(api, code, getHeader("user-agent"));
});

export const signOut = handle(signInRoutes.signOut, async (call) => {
  await signInService.signOut(call);
  return undefined;
});
