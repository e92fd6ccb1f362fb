import * as routes from "../../contract/routes/schedules.ts";
import { handle } from "../handler.ts";

// Loaded on first use, since every local command loads this file.
const loadSchedules = () => import("../../service/schedules/schedules.ts");
const loadRuns = () => import("../../service/schedules/runs.ts");

export const createSchedule = handle(routes.createSchedule, async (call) => {
  const { api, body, by, credential, receipt } = call;
  const maker = { by, token_id: credential?.id, token_file: credential?.file };
  return (await loadSchedules()).createSchedule(api, body, maker, receipt);
});

export const listSchedules = handle(routes.listSchedules, async (call) =>
  (await loadSchedules()).listSchedules(call, call.query),
);

export const getSchedule = handle(routes.getSchedule, async (call) =>
  (await loadSchedules()).getSchedule(call, call.params.id),
);

export const updateSchedule = handle(routes.updateSchedule, async (call) =>
  (await loadSchedules()).updateSchedule(call, call.params.id, call.body),
);

export const deleteSchedule = handle(routes.deleteSchedule, async (call) => {
  await (await loadSchedules()).deleteSchedule(call, call.params.id);
  return undefined;
});

export const runSchedule = handle(routes.runSchedule, async (call) =>
  (await loadRuns()).runNow(call, call.params.id, call.query.wait),
);

export const listScheduleRuns = handle(routes.listScheduleRuns, async (call) =>
  (await loadRuns()).listRuns(call, call.params.id, call.query),
);

export const getScheduleRun = handle(routes.getScheduleRun, async (call) =>
  (await loadRuns()).getRun(call, call.params.id, call.params.number, call.query.wait),
);
