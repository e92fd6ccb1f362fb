import * as routes from "../../contract/routes/mcp.ts";
import { handle } from "../handler.ts";

/** It brings the MCP SDK with it. */
const loadLogins = () => import("../../service/mcp-logins.ts");

export const startMcpLogin = handle(routes.startMcpLogin, async ({ api, body }) =>
  (await loadLogins()).startLogin(api, body.server, body.port),
);

export const finishMcpLogin = handle(routes.finishMcpLogin, async ({ api, body }) =>
  (await loadLogins()).finishLogin(api, body.redirect_url),
);

export const logoutMcp = handle(routes.logoutMcp, async ({ api, body }) =>
  (await loadLogins()).logout(api, body.server),
);
