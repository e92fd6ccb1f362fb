import * as routes from "../../contract/routes/mcp.ts";
import * as logins from "../../service/mcp-logins.ts";
import { handle } from "../handler.ts";

export const startMcpLogin = handle(routes.startMcpLogin, ({ api, body }) =>
  logins.startLogin(api, body.server, body.port),
);

export const finishMcpLogin = handle(routes.finishMcpLogin, ({ api, body }) =>
  logins.finishLogin(api, body.redirect_url),
);

export const logoutMcp = handle(routes.logoutMcp, ({ api, body }) =>
  logins.logout(api, body.server),
);
