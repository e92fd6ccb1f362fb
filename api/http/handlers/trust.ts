import * as routes from "../../contract/routes/trust.ts";
import * as project from "../../service/project.ts";
import { handle } from "../handler.ts";

export const getTrust = handle(routes.getTrust, ({ api, query }) =>
  project.getTrust(api, query.dir),
);

export const trustProject = handle(routes.trustProject, (call) =>
  project.trustProject(call, call.body),
);

export const revokeTrust = handle(routes.revokeTrust, ({ api, query }) =>
  project.revokeTrust(api, query.dir),
);
