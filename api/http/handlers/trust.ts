import * as routes from "../../contract/routes/trust.ts";
import { handle } from "../handler.ts";

const loadService = () => import("../../service/project.ts");

export const getTrust = handle(routes.getTrust, async ({ api, query }) =>
  (await loadService()).getTrust(api, query.dir),
);

export const trustProject = handle(routes.trustProject, async (call) =>
  (await loadService()).trustProject(call, call.body),
);

export const revokeTrust = handle(routes.revokeTrust, async ({ api, query }) =>
  (await loadService()).revokeTrust(api, query.dir),
);
