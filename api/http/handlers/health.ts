import * as routes from "../../contract/routes/server.ts";
import { checkReadiness } from "../../service/readiness.ts";
import { handle } from "../handler.ts";

export const getHealth = handle(routes.getHealth, () => ({ status: "ok" }));

export const getReadiness = handle(routes.getReadiness, ({ api }) => checkReadiness(api));
