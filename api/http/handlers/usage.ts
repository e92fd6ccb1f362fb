import * as routes from "../../contract/routes/usage.ts";
import { reportUsage } from "../../service/usage/report.ts";
import { handle } from "../handler.ts";

export const getUsage = handle(routes.getUsage, (call) => reportUsage(call, call.query));
